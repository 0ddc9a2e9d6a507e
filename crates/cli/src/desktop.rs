//! A start by a double click, which has no arguments to say what is wanted.

use std::ffi::OsStr;
use std::path::PathBuf;

/// Where such a user's games are.
pub fn folder() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join("Ruleplay"))
}

/// Explorer gives a program a console of its own, where a shell shares its.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library has no call for it")]
pub fn is_from_file_manager(_program: &OsStr) -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has the room that it is said to have.
    unsafe {
        windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1
    }
}

/// File managers start a program by its full path. The Finder does so in a new Terminal, at home; the
/// others on a display, with no terminal and nobody reading the output.
#[cfg(unix)]
pub fn is_from_file_manager(program: &OsStr) -> bool {
    use std::io::IsTerminal;
    use std::os::unix::fs::FileTypeExt;

    let is_set = |name| std::env::var_os(name).is_some_and(|it| !it.is_empty());
    let is_piped = std::fs::metadata("/dev/stdout").is_ok_and(|it| it.file_type().is_fifo());
    std::path::Path::new(program).is_absolute()
        && match cfg!(target_os = "macos") {
            true => {
                std::io::stdout().is_terminal()
                    && std::env::current_dir().ok() == std::env::home_dir()
            }
            false => {
                (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
                    && !std::io::stdin().is_terminal()
                    && !is_piped
            }
        }
}
