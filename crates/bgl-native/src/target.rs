//! What compiled code may ask of the machine, and how it can be refused.

/// The most bytes of its caller's stack that compiled code takes. Windows gives a program 1 MiB.
pub const LARGEST_FRAME: u32 = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum NativeError {
    /// The system refuses executable memory, or Cranelift does not know the processor.
    #[error("this machine cannot run compiled rules: {0}")]
    Unavailable(String),
    #[error("the rules could not be compiled to machine code: {0}")]
    Failed(String),
}

impl NativeError {
    pub fn is_unavailable(&self) -> bool {
        matches!(self, NativeError::Unavailable(_))
    }
}

/// Which instructions the code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    /// All that this processor has.
    Host,
    /// Only those that every processor of its family has.
    Baseline,
}
