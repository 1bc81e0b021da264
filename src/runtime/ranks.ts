// Several neural processes on one job. They are started here, one for each GPU, or by a launcher such as torchrun, which
// runs the same command once for each rank. Rank 0 does all that a single process would; see neural/team.ts for the rest.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { PatentlabError } from "../errors.js";
import type { Membership } from "../neural/messages.js";
import { type Monitor, note, throwIfCancelled } from "../progress.js";
import { validateOptions } from "../validate.js";
import { compileCollectives } from "./collectives.js";
import { bindingsFolder, readInstallation, runtimeFor } from "./locate.js";
import { NeuralProcess, withLeader } from "./process.js";

const MOST_GPUS = 64;
/** How long rank 0 is given to leave a checkpoint. */
const GRACE_MS = 30_000;

export interface RanksOptions extends Monitor {
  /** Start this many ranks on this machine. Without it, `RANK` and `WORLD_SIZE` say whether this process is one of several. */
  gpus?: number;
}

type Place = Omit<Membership, "addon" | "timeoutSeconds">;

const optionsSchema = z.object({ gpus: z.int().min(1).max(MOST_GPUS).optional() });

function variable(name: string, least: number, most: number, usual?: number): number {
  const text = process.env[name]?.trim();
  const value = text ? Number(text) : usual;
  if (value !== undefined && Number.isInteger(value) && value >= least && value <= most) return value;
  const state = text ? `is "${text}"` : "is not set";
  throw new PatentlabError("usage", `${name} ${state}. Set it to a whole number from ${least} to ${most}.`);
}

/** This process's place, if a launcher started it as one of several. */
function launchedPlace(): Place | undefined {
  const size = variable("WORLD_SIZE", 1, 65_536, 1);
  if (size === 1) return undefined;
  const { MASTER_ADDR: address, TORCHELASTIC_USE_AGENT_STORE: agent } = process.env;
  if (!address)
    throw new PatentlabError("usage", "WORLD_SIZE is set, and MASTER_ADDR is not. Set it to rank 0's host.");
  const rank = variable("RANK", 0, size - 1);
  // torchrun's own agent may hold the store.
  const hosts = rank === 0 && agent !== "True";
  return {
    store: { address, port: variable("MASTER_PORT", 1, 65_535, 29_500), hosts },
    rank,
    size,
    localRank: variable("LOCAL_RANK", 0, size - 1, 0),
    localSize: variable("LOCAL_WORLD_SIZE", 1, size, 1),
  };
}

function localPlaces(size: number, folder: string): Place[] {
  const store = { address: join(folder, "store"), port: 0, hosts: false };
  return Array.from({ length: size }, (_, rank) => ({ store, rank, size, localRank: rank, localSize: size }));
}

/** A process that waits in a collective hears no cancel, so it is killed `delay` ms after one. */
async function untilCancelled<T>(
  ranks: NeuralProcess[],
  monitor: Monitor,
  delay: number,
  work: Promise<T>,
): Promise<T> {
  const stop = (): unknown => setTimeout(() => ranks.map((rank) => rank.kill()), delay).unref();
  monitor.signal?.addEventListener("abort", stop);
  try {
    return await work;
  } catch (error) {
    throwIfCancelled(monitor);
    throw error;
  } finally {
    monitor.signal?.removeEventListener("abort", stop);
  }
}

async function lead<T>(
  [leader, ...followers]: [NeuralProcess, ...NeuralProcess[]],
  monitor: Monitor,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const lost = new AbortController();
  const faults: PatentlabError[] = [];
  const onFault = (fault: PatentlabError): void => {
    faults.push(fault);
    lost.abort();
    // On a GPU, rank 0 may be waiting for a sum that will never come.
    setTimeout(() => leader.kill(), GRACE_MS).unref();
  };
  // One that only saw rank 0 go has nothing to add.
  for (const follower of followers)
    follower.call("follow", null).catch((error) => error.code === "ranks" || onFault(error));
  leader.onFailure = onFault;
  try {
    return await withLeader(leader, () =>
      work(AbortSignal.any([lost.signal, ...(monitor.signal ? [monitor.signal] : [])])),
    );
  } catch (error) {
    if (monitor.signal?.aborted) throw error;
    throw faults.find(({ code }) => code !== "ranks" && code !== "cancelled") ?? faults[0] ?? error;
  } finally {
    // The work is over either way, and a lost rank changes nothing about its result.
    await leader.call("disband", null).catch(() => {});
  }
}

/**
 * Runs `work` with every network in it split over several ranks: batches in training, rows in scoring and indexing.
 * `work` gets a signal that also fires when a rank is lost. It runs on rank 0 alone; other ranks return `undefined`.
 *
 * @example
 * await withRanks({ gpus: 4 }, (signal) => train({ task: "acceptance", name: "bert", model: "distilbert", signal }));
 */
export async function withRanks<T>(
  options: RanksOptions,
  work: (signal: AbortSignal | undefined) => Promise<T>,
): Promise<T | undefined> {
  const { gpus = 1 } = validateOptions(optionsSchema, options);
  const launched = launchedPlace();
  if (launched && gpus > 1)
    throw new PatentlabError("usage", "WORLD_SIZE says that a launcher starts the ranks. Leave out --gpus.");
  if (!launched && gpus === 1) return work(options.signal);

  const timeoutSeconds = variable("PATENTLAB_RANK_TIMEOUT", 1, 86_400, 300);
  const libtorch = readInstallation();
  const runtime = await runtimeFor(libtorch, options);
  const addon = await compileCollectives(libtorch, bindingsFolder(), options);
  const folder = await mkdtemp(join(tmpdir(), "patentlab-ranks-"));
  const places = launched ? [launched] : localPlaces(gpus, folder);
  // What a killed rank leaves in its temporary folder goes with this one.
  const ranks = places.map(() => new NeuralProcess({ env: { ...runtime.env, TMPDIR: folder } }));
  try {
    if (launched) note(options, `Rank ${launched.rank} of ${launched.size} waits for the others.`);
    const joined = ranks.map((rank, index) => rank.call("join", { ...places[index]!, addon, timeoutSeconds }));
    await untilCancelled(ranks, options, 0, Promise.all(joined));
    if (places[0]!.rank === 0) return await lead(ranks as [NeuralProcess], options, work);
    await untilCancelled(ranks, options, GRACE_MS, ranks[0]!.call("follow", null));
    return undefined;
  } finally {
    for (const rank of ranks) rank.kill();
    await Promise.all(ranks.map((rank) => rank[Symbol.asyncDispose]()));
    await rm(folder, { recursive: true, force: true });
  }
}
