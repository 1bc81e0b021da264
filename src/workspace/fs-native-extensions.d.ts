// The package is pinned: 1.6.0, the first version with types of its own, crashes Node 20 when it loads.
declare module "fs-native-extensions" {
  /** Takes the operating system's exclusive lock on an open file. Returns false if another has it. */
  export function tryLock(fd: number): boolean;
}
