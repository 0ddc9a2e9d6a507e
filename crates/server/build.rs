//! Has a file that is added to the page built in, as one that is changed already is.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
