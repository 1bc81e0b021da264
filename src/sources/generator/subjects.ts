// What generated applications are about. Each subclass is examined by one group of two art units. Its art units share
// the subclass's materials, and each has its own class code, devices and parts, so words tell of both.

export interface Subject {
  readonly artUnit: string;
  readonly classCode: string;
  /** The code of the subclass's other art unit, given as a second class. */
  readonly relatedCode: string;
  readonly uspcClass: string;
  /** What is claimed as a whole. */
  readonly device: string;
  /** What the device is made of. */
  readonly parts: readonly string[];
  /** What its parts act on. */
  readonly materials: readonly string[];
}

type ArtUnit = [group: string, device: string, parts: string];
type Subclass = [
  code: string,
  artUnitGroup: string,
  uspcClass: string,
  materials: string,
  ...units: [ArtUnit, ArtUnit],
];

// biome-ignore format: one art unit a line
const SUBCLASSES: readonly Subclass[] = [
  ["A61K", "161", "424", "drug, active ingredient, dose, excipient",
    ["9/20", "tablet", "binder, enteric coating, granule, filler, lubricant, starch matrix"],
    ["9/127", "drug carrier", "lipid bilayer, vesicle, emulsion, surfactant, aqueous core, ligand"]],
  ["C12N", "163", "435", "gene, protein, nucleic acid, culture",
    ["15/63", "expression vector", "promoter, plasmid, enhancer, coding sequence, marker, primer"],
    ["5/00", "bioreactor", "scaffold, growth medium, feeder layer, flask, serum, incubator"]],
  ["H01M", "172", "429", "charge, electrolyte, current, ion flux",
    ["10/052", "battery", "anode, cathode, separator, lithium foil, tab, pouch"],
    ["8/10", "fuel cell", "membrane, catalyst, bipolar plate, manifold, humidifier, gasket"]],
  ["C08L", "176", "525", "polymer, resin, monomer, melt",
    ["23/06", "packaging film", "polyethylene ply, sealant, slip agent, barrier ply, pigment, wax"],
    ["9/00", "tire tread", "rubber, silica, carbon black, sulfur, plasticizer, cord"]],
  ["G06F", "216", "707", "query, record, document, file",
    ["17/30", "search engine", "index, crawler, ranker, database, parser, thesaurus"],
    ["12/08", "storage system", "cache, page table, disk, memory bank, journal, allocator"]],
  ["G06N", "212", "706", "prediction, feature, example, label",
    ["3/08", "neural network", "hidden layer, neuron, optimizer, embedding, gradient store, decoder"],
    ["5/04", "expert system", "rule base, ontology, solver, fact store, planner, agenda"]],
  ["H04L", "243", "713", "packet, message, session, payload",
    ["9/32", "authentication server", "key store, cipher, token, firewall, password vault, hash unit"],
    ["12/28", "router", "queue, port, gateway, forwarding table, bridge, scheduler"]],
  ["H04N", "248", "375", "image, frame, pixel, video",
    ["19/00", "video encoder", "quantizer, motion estimator, block splitter, entropy coder, transform, loop filter"],
    ["5/225", "camera", "lens, shutter, aperture, viewfinder, flash, focus ring"]],
  ["H04W", "264", "455", "uplink, radio signal, channel, beacon",
    ["72/04", "base station", "antenna, transceiver, mast, beam former, amplifier, duplexer"],
    ["52/02", "handset", "modem, sleep timer, paging receiver, keypad, subscriber card, speaker"]],
  ["H01L", "281", "257", "voltage, carrier, dopant, leakage",
    ["29/78", "transistor", "gate, drain, oxide, fin, trench, spacer"],
    ["23/48", "chip package", "die, solder bump, interposer, bond wire, lead frame, heat sink"]],
  ["G01N", "285", "73", "sample, specimen, analyte, reading",
    ["21/64", "spectrometer", "laser, grating, detector, cuvette, mirror, prism"],
    ["29/04", "flaw scanner", "transducer, probe, wedge, pulser, echo gauge, damper"]],
  ["G06Q", "362", "705", "order, payment, price, offer",
    ["30/02", "advertising platform", "auction, coupon, banner, campaign manager, audience profile, catalog"],
    ["20/40", "checkout terminal", "wallet, ledger, card reader, receipt printer, till, merchant account"]],
  ["E21B", "367", "166", "mud, oil, slurry, brine",
    ["10/00", "drill bit", "cutter, shank, cone, blade, gauge pad, collar"],
    ["43/12", "well completion", "packer, casing, tubing, sand screen, mandrel, wellhead"]],
  ["A61B", "373", "606", "tissue, blood, suture, pulse",
    ["17/068", "surgical stapler", "anvil, jaw, cartridge, trigger, knife, handle"],
    ["5/02", "heart monitor", "cuff, electrode, wristband, catheter, alarm, chest strap"]],
  ["F03D", "374", "416", "wind, torque, airflow, thrust",
    ["1/06", "wind rotor", "hub, spar, airfoil, root, winglet, spinner"],
    ["7/02", "turbine drive", "gearbox, yaw motor, brake, nacelle, pitch bearing, generator"]],
];

export const SUBJECTS: readonly Subject[] = SUBCLASSES.flatMap(([code, group, uspcClass, materials, ...units]) =>
  units.map(([classGroup, device, parts], index) => ({
    artUnit: `${group}${index + 1}`,
    classCode: code + classGroup,
    relatedCode: code + units[1 - index]![0],
    uspcClass,
    device,
    parts: parts.split(", "),
    materials: materials.split(", "),
  })),
);
