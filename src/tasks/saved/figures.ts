// The shapes from which a task builds the schema of its saved scores.
import * as z from "zod";
import type { Estimate } from "../../metrics/intervals.js";

export const countSchema = z.int().nonnegative();

export const estimateSchema: z.ZodType<Estimate> = z.object({ value: z.number(), low: z.number(), high: z.number() });
