use lsp_server::ErrorCode;

/// Why a request gets no result.
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "the studio wants no code"))]
pub struct Refusal(pub ErrorCode, pub String);

impl Refusal {
    /// For the user to read.
    pub fn because(reason: impl Into<String>) -> Refusal {
        Refusal(ErrorCode::RequestFailed, reason.into())
    }
}
