// What wasm-bindgen writes for `crates/site`.

declare module "engines" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export class Engines {
    hold(name: string, bytes: Uint8Array): void;
    answer(request: string, onStage: (stage: string) => void): string;
  }
}
