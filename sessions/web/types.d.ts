// What the server sends, as package archive and live.go define it. Times are seconds of session time.

type Pen = CanvasRenderingContext2D;
type Vec = number[];
type Light = number[];
interface Point { x: number; y: number }
interface Turn { W: number; V: Vec }
interface Pose { position: Vec; orientation: Turn }
interface Glass { width_cm: number; height_cm: number; distance_cm: number }

interface Wave { period: number; phase: number; contrast: number; sigma?: number }
interface Item { shape: string; at: Point; size: number; stroke?: number; color: Light; text?: string; turn?: number; wave?: Wave }
interface Solid { name: string; shape: string; pose: Pose; radius: number; thickness?: number; color: Light; head_fixed?: boolean }
interface Room { min: Vec; max: Vec }
interface World { room?: Room; solids?: Solid[]; eye: Pose; field_of_view?: number; gaze?: Vec }
interface Scene { name: string; background?: Light; items?: Item[]; world?: World }

interface Frame { time: number; scene: Scene; missed?: number }
interface Mark { time: number; kind: string; source?: string; name?: string; id?: number; at?: Point; position?: Vec }
interface Clip { frames: Frame[] | null; marks: Mark[] | null }

interface Ending { complete: boolean; reason: string }
interface Finding { topic: string; verdict: string; found: string; remedy?: string }
interface Sitting {
  number: number;
  start: number;
  clock: number;
  setup: { screen: Glass; display: { period_ns: number }; latency: { display_ns: number } };
  rig: { text?: string };
  overrides?: string[];
  check?: Finding[];
  ending: Ending | null;
}
interface Column { name: string; decimals?: number; meaning: string }
interface Note { time: number; topic: string; value: any }
interface Results { trials: { start: number; end: number; sitting: number; cells: any[] }[] | null; notes: Note[] | null }
interface Overview extends Results {
  folder: string;
  name: string;
  participant: string;
  task: string;
  created: string;
  simulated: boolean;
  spatial: boolean;
  font: string;
  settings: any;
  columns: Column[];
  planned: number;
  duration: number;
  complete: boolean;
  faults: string[] | null;
  gaps: { from: number; to: number }[] | null;
  unknown?: string;
  sittings: Sitting[] | null;
}

interface Status {
  now: number;
  line: string;
  missed: number;
  lost: Record<string, string> | null;
  streams: Record<string, string> | null;
  over: boolean;
  ending: Ending | null;
}
interface Line { time: number; text: string; kind?: string }
interface Update extends Results, Clip { status: Status; session?: Overview; recalibrates?: string; more?: boolean; lines: Line[] | null }

// What the page makes of it.

interface Trial {
  index: number;
  start: number;
  end: number;
  sitting: Sitting;
  /** The row of trials.csv, by column. */
  row: Record<string, any>;
  success: boolean | null;
  spoiled: boolean;
  outcome: string;
  condition: string;
}

/** All that a picture of one moment needs. Frames and marks reach back a few seconds, and none is later than time. */
interface Moment {
  session: import("./page/session.js").Session;
  time: number;
  frames: Frame[];
  marks: Mark[];
  trial?: Trial;
}

type Painter = (pen: Pen, width: number, height: number, moment: Moment) => void;
