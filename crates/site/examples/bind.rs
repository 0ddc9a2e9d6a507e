//! Writes the module's JavaScript bindings: `bind MODULE FOLDER`. Unlike an installed `wasm-bindgen`,
//! it is always of the version in `Cargo.lock`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: bind MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engines").web(true)?.typescript(false);
    bindgen.remove_name_section(true).remove_producers_section(true);
    Ok(bindgen.keep_lld_exports(true).generate(folder)?)
}
