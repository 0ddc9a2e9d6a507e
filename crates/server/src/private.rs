//! Files that hold seeds and keys are for their owner alone.

use std::io;
use std::path::Path;

/// On Unix, such a file or folder is made with its mode, and SQLite gives its log the database's.
#[cfg(not(windows))]
pub fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Takes away what a file or a folder inherits. What is later made in such a folder is private too.
#[cfg(windows)]
#[allow(unsafe_code, reason = "the standard library has no access lists")]
pub fn keep_private(path: &Path) -> io::Result<()> {
    use std::os::windows::ffi::OsStrExt;
    use std::ptr::null_mut;

    use windows_sys::Win32::Foundation::LocalFree;
    use windows_sys::Win32::Security::Authorization::{
        ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1,
    };
    use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, SetFileSecurityW};

    // The owner, the system and its administrators, as for a user's own folders.
    let access = windows_sys::w!("D:P(A;OICI;FA;;;OW)(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)");
    let (path, mut descriptor) =
        (Vec::from_iter(path.as_os_str().encode_wide().chain([0])), null_mut());
    // SAFETY: both texts end in a zero, and the descriptor is freed once, after its last use.
    unsafe {
        let is_set = ConvertStringSecurityDescriptorToSecurityDescriptorW(
            access,
            SDDL_REVISION_1,
            &raw mut descriptor,
            null_mut(),
        ) != 0
            && SetFileSecurityW(path.as_ptr(), DACL_SECURITY_INFORMATION, descriptor) != 0;
        let result = if is_set { Ok(()) } else { Err(io::Error::last_os_error()) };
        LocalFree(descriptor);
        result
    }
}
