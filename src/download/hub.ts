// The Hugging Face hub as a service, under the variables that Python's huggingface_hub obeys.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Monitor } from "../progress.js";
import { type Connection, Service } from "./service.js";

export interface HubOptions extends Connection {
  /** Default: `HF_TOKEN`, else the one that `hf auth login` saved. For public files it only raises the rate limit. */
  token?: string;
}

const isOn = (value: string | undefined): boolean => /^(1|on|yes|true)$/i.test(value ?? "");

function pathIn(name: string): string | undefined {
  const expand = (whole: string, bare?: string, braced?: string): string => process.env[bare ?? braced!] ?? whole;
  return process.env[name]?.replace(/^~(?=$|[/\\])/, homedir).replace(/\$(?:(\w+)|\{(\w+)\})/g, expand) || undefined;
}

const hubHome = (): string =>
  pathIn("HF_HOME") ?? join(pathIn("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "huggingface");

export const hubCache = (): string =>
  pathIn("HF_HUB_CACHE") ?? pathIn("HUGGINGFACE_HUB_CACHE") ?? join(hubHome(), "hub");

export const isHubOffline = (): boolean => isOn(process.env.HF_HUB_OFFLINE || process.env.TRANSFORMERS_OFFLINE);

function implicitToken(): string | undefined {
  const { HF_TOKEN, HUGGING_FACE_HUB_TOKEN, HF_HUB_DISABLE_IMPLICIT_TOKEN } = process.env;
  if (isOn(HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const file = pathIn("HF_TOKEN_PATH") ?? join(hubHome(), "token");
  return HF_TOKEN || HUGGING_FACE_HUB_TOKEN || (existsSync(file) ? readFileSync(file, "utf8") : undefined);
}

export function openHub({ baseUrl, fetch, wait, token = implicitToken() }: HubOptions, monitor: Monitor): Service {
  const value = token?.trim() ? `Bearer ${token.trim()}` : undefined;
  return new Service(
    {
      name: "the Hugging Face hub",
      baseUrl: baseUrl || process.env.HF_ENDPOINT || "https://huggingface.co",
      credential: { variable: "HF_TOKEN", header: "authorization", value },
      patienceMs: 15_000,
      retryMs: 1000,
      fetch,
      wait,
    },
    monitor,
  );
}
