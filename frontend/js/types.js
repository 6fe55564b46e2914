/**
 * The shapes of the JSON API's messages, as far as the page uses them.
 *
 * @typedef {{sup: number, l2: number, l1: number}} Errors
 * @typedef {keyof Errors} Norm
 * @typedef {{code: string, message: string}} Warning
 * @typedef {{norm: Norm, value: number, statement: string, kind?: string}} Bound
 * @typedef {string | {formula: string}} Activation
 * @typedef {{weights: number[][], biases: number[], activation: Activation}} Layer
 * @typedef {{width?: number, layers: Layer[]}} Network
 * @typedef {(number | null)[]} Values
 * @typedef {{x: number[], y: number[]}} Points
 * @typedef {{x: number[], network: Values}} Line
 * @typedef {{x: number[], target: number[], network: number[], nodes: {node: number, x: number[], y: Values}[] | null,
 *   beyond: (Line & {target: Values}) | null, between: Line | null, held_out: boolean[] | null}} Plot
 * @typedef {{x: number[], y: number[], target: number[][], network: number[][], axes: number[], through: number[],
 *   true: number[], predicted: number[]}} FieldPlot
 * @typedef {"target" | "network" | "error" | "theory" | "other" | "another"} Role
 * @typedef {{name: string, role: Role, style: string, x: number[], y: number[], z: number[][] | null}} ChartTrace
 * @typedef {{caption: string, traces: ChartTrace[], x_title: string, y_title: string, log_x: boolean,
 *   log_y: boolean}} Chart
 * @typedef {{rounding_level: number, standard_deviation?: number, held_out_errors?: Errors | null, steps?: number,
 *   theorem_width?: number | null, shallow_sup?: number, formula?: string | null}} Details
 * @typedef {{network: Network, errors: Errors, proven_sup: number | null, floor: Bound | null,
 *   guarantee?: Bound | null, target: {kind: string, domain: number[][], variables: string[], formula: string | null}, plot: Plot,
 *   details: Details, warnings: Warning[], explanation?: string,
 *   illustrations?: {name: string, title: string, sweep: string | null}[], illustration?: Chart | null}} Reply
 * @typedef {{width: number, errors: Errors, spread?: Errors | null, guarantee?: Bound | null, floor: Bound | null,
 *   held_out?: Errors | null, expected_l2?: number | null, rounding_level: number, plateau: boolean}} CurvePoint
 * @typedef {{step: number, network: Network, errors: Errors, dead_nodes: number, plot: Line | null,
 *   stopped: string | null, warnings: Warning[]}} Snapshot
 * @typedef {{text: string, mathml: string, manner: string, names: Record<string, string>}} Alternative
 * @typedef {{text: string, mathml: string, variables: string[], names: Record<string, string>,
 *   readings: Alternative[], warnings: Warning[]}} Reading
 * @typedef {{columns: {name: string, values: Values}[], x: number, y: number, warnings: Warning[]}} Table
 *
 * @typedef {{formula?: string, domain?: number[][], preset?: string, dimension?: number, points?: Points, as?: string,
 *   holdout?: number}} Target
 * @typedef {Record<string, string | number>} Options
 * @typedef {{target: Target, method?: string, activation?: Activation, norm?: string, seed?: number, options?: Options,
 *   width?: number, epsilon?: number, view?: {illustration?: string, sweep?: number, nodes?: boolean,
 *   window?: number[], axes?: number[], through?: number[]}}} Request
 *
 * @typedef {{name: string, title: string, teaches: string, formula: string, domain: number[][], dimension: number,
 *   any_dimension: boolean, thumbnail: number[][]}} Preset
 * @typedef {{title: string, description?: string, default: string | number, enum?: string[], type: string,
 *   minimum?: number, maximum?: number}} OptionSchema
 * @typedef {{name: string, title: string, summary: string, sizes: string[], random: boolean,
 *   most_width: Record<string, Record<string, number>>, default_activation: string,
 *   refused_activations: Record<string, string>, refused_targets: Record<string, string>,
 *   refused_presets: Record<string, string>, options: Record<string, OptionSchema>}} Method
 * @typedef {{presets: Preset[], activations: {name: string, title: string, thumbnail: number[]}[], methods: Method[],
 *   limits: Record<string, number>}} Catalog
 *
 * @typedef {[string, string, string | number]} Condition
 * @typedef {{title: string, html: string, request: Request, page: Record<string, unknown>, curve: boolean,
 *   choices: string[], answer: number | null, goal: Condition[], solution: Request | null}} Step
 * @typedef {{name: string, title: string, summary: string, steps: Step[]}} Lesson
 */
export {};
