// Python's pickle format, as far as `torch.save` uses it for a state dict. A pickle is a program for a small stack
// machine, which may name and call any Python function. This machine calls nothing of the file's choosing: the caller
// says what each name stands for, and any other name is refused.

export type Callable = (...args: unknown[]) => unknown;

export interface PickleHooks {
  /** What `module.name` stands for. Throws if it is not allowed. */
  global(name: string): unknown;
  /** What a persistent id stands for. */
  persistent(id: unknown): unknown;
}

function expect<T>(value: unknown, kind: new (...args: never[]) => T): T {
  if (value instanceof kind) return value;
  throw new Error("its pickle is malformed");
}

/** Reads the pickle at `start`. Tuples and lists become arrays, and dicts become maps. */
export function unpickle(bytes: Buffer, start: number, hooks: PickleHooks): { value: unknown; end: number } {
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();
  let position = start;

  const take = (length: number): Buffer => {
    if (length < 0 || position + length > bytes.length) throw new Error("it ends too soon");
    position += length;
    return bytes.subarray(position - length, position);
  };
  const unsigned = (width: number): number => take(width).readUIntLE(0, width);
  const text = (width: number): string => take(unsigned(width)).toString();
  const line = (): string =>
    take(bytes.indexOf("\n", position) - position + 1)
      .toString()
      .trimEnd();
  const long = (digits: Buffer): number =>
    Number(BigInt.asIntN(8 * digits.length, BigInt(`0x0${Buffer.from(digits).reverse().toString("hex")}`)));
  const pop = (count: number): unknown[] => {
    if (count > stack.length) throw new Error("its pickle is malformed");
    return stack.splice(stack.length - count);
  };
  const popToMark = (): unknown[] => pop(stack.length - (marks.pop() ?? -1));
  const append = (items: unknown[]): void => {
    const list = expect<unknown[]>(stack.at(-1), Array);
    for (const item of items) list.push(item);
  };
  const setItems = (pairs: unknown[]): void => {
    const dict = expect<Map<unknown, unknown>>(stack.at(-1), Map);
    for (let i = 0; i < pairs.length; i += 2) dict.set(pairs[i], pairs[i + 1]);
  };
  const call = ([callable, args]: unknown[]): unknown =>
    (expect(callable, Function) as Callable)(...expect<unknown[]>(args, Array));

  // Named as in Python's pickletools.
  const instructions: Record<number, () => unknown> = {
    128: /* PROTO */ () => take(1),
    149: /* FRAME */ () => take(8),
    40: /* MARK */ () => marks.push(stack.length),
    78: /* NONE */ () => stack.push(null),
    136: /* NEWTRUE */ () => stack.push(true),
    137: /* NEWFALSE */ () => stack.push(false),
    75: /* BININT1 */ () => stack.push(unsigned(1)),
    77: /* BININT2 */ () => stack.push(unsigned(2)),
    74: /* BININT */ () => stack.push(take(4).readInt32LE()),
    138: /* LONG1 */ () => stack.push(long(take(unsigned(1)))),
    71: /* BINFLOAT */ () => stack.push(take(8).readDoubleBE()),
    85: /* SHORT_BINSTRING */ () => stack.push(text(1)),
    84: /* BINSTRING */ () => stack.push(text(4)),
    140: /* SHORT_BINUNICODE */ () => stack.push(text(1)),
    88: /* BINUNICODE */ () => stack.push(text(4)),
    41: /* EMPTY_TUPLE */ () => stack.push([]),
    133: /* TUPLE1 */ () => stack.push(pop(1)),
    134: /* TUPLE2 */ () => stack.push(pop(2)),
    135: /* TUPLE3 */ () => stack.push(pop(3)),
    116: /* TUPLE */ () => stack.push(popToMark()),
    93: /* EMPTY_LIST */ () => stack.push([]),
    97: /* APPEND */ () => append(pop(1)),
    101: /* APPENDS */ () => append(popToMark()),
    125: /* EMPTY_DICT */ () => stack.push(new Map()),
    115: /* SETITEM */ () => setItems(pop(2)),
    117: /* SETITEMS */ () => setItems(popToMark()),
    113: /* BINPUT */ () => memo.set(unsigned(1), stack.at(-1)),
    114: /* LONG_BINPUT */ () => memo.set(unsigned(4), stack.at(-1)),
    148: /* MEMOIZE */ () => memo.set(memo.size, stack.at(-1)),
    104: /* BINGET */ () => stack.push(memo.get(unsigned(1))),
    106: /* LONG_BINGET */ () => stack.push(memo.get(unsigned(4))),
    99: /* GLOBAL */ () => stack.push(hooks.global(`${line()}.${line()}`)),
    147: /* STACK_GLOBAL */ () =>
      stack.push(
        hooks.global(
          pop(2)
            .filter((part) => typeof part === "string")
            .join("."),
        ),
      ),
    81: /* BINPERSID */ () => stack.push(hooks.persistent(pop(1)[0])),
    82: /* REDUCE */ () => stack.push(call(pop(2))),
    // The state is a state dict's `_metadata`, which holds nothing that we need.
    98: /* BUILD */ () => pop(1),
  };
  const STOP = 0x2e;

  for (let code = unsigned(1); code !== STOP; code = unsigned(1)) {
    const instruction = instructions[code];
    if (!instruction) throw new Error(`byte ${position - 1} is not part of a pickle of tensors`);
    instruction();
  }
  return { value: pop(1)[0], end: position };
}
