import type { Address } from "../address.js";
import type { Results } from "../api.js";

export interface PageProps extends Address {
  status: Results["status"];
  /** Reads the status again. */
  refresh: () => void;
}
