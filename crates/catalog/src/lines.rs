//! Reads moves line by line, as they are typed or as a file is piped in.

use std::io::{self, BufRead, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};

use crate::normalise_moves;
use crate::text::encoding_of;

const LONGEST_LINE: u64 = 1 << 20;

/// The lines of `input` without their ends. It never waits for more than the line that it gives.
pub fn read_lines(mut input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let mut wide = None;
    let mut next_line = move || {
        let wide = match wide {
            Some(known) => known,
            None => {
                let (encoding, _) = encoding_of(input.fill_buf()?);
                *wide.insert([UTF_16LE, UTF_16BE].contains(&encoding).then_some(encoding))
            }
        };
        let (mut input, mut bytes) = (input.by_ref().take(LONGEST_LINE), Vec::new());
        if let Some(encoding) = wide {
            let end: &[u8] = if encoding == UTF_16LE { b"\n\0" } else { b"\0\n" };
            while !bytes.ends_with(end) && input.by_ref().take(2).read_to_end(&mut bytes)? > 0 {}
        } else {
            input.read_until(b'\n', &mut bytes)?;
        }
        if input.limit() == 0 {
            return Err(io::Error::other("the line has over 1 MiB"));
        }
        let encoding = wide.unwrap_or_else(|| encoding_of(&bytes).0);
        let text = normalise_moves(&encoding.decode_without_bom_handling(&bytes).0);
        Ok((!bytes.is_empty()).then(|| text.lines().map(str::to_owned).collect::<Vec<_>>()))
    };
    std::iter::from_fn(move || next_line().transpose()).flat_map(|read| match read {
        Ok(lines) => lines.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    })
}
