//! The bindings. The page runs each scene in a worker of its own.

#![expect(missing_debug_implementations, reason = "only JavaScript uses it")]

use underfoot_playground::Host;
use underfoot_playground::page::Session;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(work: &str, share: f32);
    #[wasm_bindgen(js_name = reportPanic)]
    fn report_panic(message: &str);
}

/// A [`Session`] for JavaScript.
#[wasm_bindgen]
#[derive(Default)]
pub struct Playground(Session);

#[wasm_bindgen]
impl Playground {
    /// One without a scene.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        std::panic::set_hook(Box::new(|panic| report_panic(&panic.to_string())));
        Self::default()
    }

    /// [`Session::add_file`].
    pub fn add_file(&mut self, name: String, bytes: Vec<u8>) {
        self.0.add_file(name, bytes);
    }

    /// [`Session::answer`].
    pub fn answer(&mut self, request: &str) -> String {
        let host = Host {
            clock: &now,
            progress: &report_progress,
        };
        self.0.answer(request, host)
    }

    /// The numbers of the last answer's layers.
    pub fn take_floats(&mut self) -> Vec<f32> {
        self.0.take_floats()
    }

    /// Their triangles.
    pub fn take_indices(&mut self) -> Vec<u32> {
        self.0.take_indices()
    }
}
