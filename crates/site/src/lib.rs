//! The studio's engines in a browser's worker. `site/build` compiles it.

#![cfg(target_family = "wasm")]

use std::collections::BTreeMap;
use std::sync::Arc;

use js_sys::Function;
use ruleplay_catalog::Beside;
use ruleplay_catalog::bots::Coaching;
use ruleplay_studio::{Refusal, Studio, Watcher};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Engines {
    studio: Studio,
    files: Arc<BTreeMap<String, Vec<u8>>>,
}

#[wasm_bindgen]
impl Engines {
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Engines {
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        let coaching = Coaching { effort: 1.0, threads: 1, seed: None, cache: None };
        Engines { studio: Studio::new(coaching), files: Arc::default() }
    }

    /// A sheet or an image, for rules to name.
    pub fn hold(&mut self, name: String, bytes: Vec<u8>) {
        Arc::make_mut(&mut self.files).insert(name, bytes);
    }

    /// From JSON to JSON. `on_stage` is told how far a long job is.
    pub fn answer(&self, request: &str, on_stage: &Function) -> String {
        let beside = |_: &str| Ok(Beside::Held(Arc::clone(&self.files)));
        let request = serde_json::from_str(request).map_err(Refusal::because);
        match request.and_then(|it| self.studio.answer(it, &beside, &mut Page(on_stage))) {
            Ok(answer) => json!({ "answer": answer }),
            Err(refusal) => json!({ "refusal": refusal }),
        }
        .to_string()
    }
}

/// It stops a job by ending the worker.
struct Page<'a>(&'a Function);

impl Watcher for Page<'_> {
    fn stage(&mut self, name: &str) {
        self.0.call1(&JsValue::NULL, &name.into()).ok();
    }
}
