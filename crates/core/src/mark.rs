//! The mark by which Ruleplay knows its own pictures and reports.
//!
//! It is a note at the end of the file, with a checksum of all before it. Editors keep such notes,
//! so only the checksum tells that a file has been worked on since.

const WORDS: &str = "Made by Ruleplay, CRC-32 ";
const LENGTH: usize = WORDS.len() + 8;
const SVG_END: &str = "\"/>\n</svg>\n";
const JSON_END: &str = "\"\n}\n";
const HTML_END: &str = " -->\n</html>\n";

/// What may follow the mark, by format. `?` stands for any byte.
const CLOSINGS: [&[u8]; 6] = [
    SVG_END.as_bytes(),
    HTML_END.as_bytes(),
    JSON_END.as_bytes(),
    b"\nstartxref\n??????????\n%%EOF\n",
    b"\0;",
    b"????\0\0\0\0IEND\xae\x42\x60\x82",
];

/// The checksum of a file as far as it has been written.
#[derive(Clone, Default)]
pub struct Marker(crc32fast::Hasher);

impl Marker {
    pub const LENGTH: usize = LENGTH;

    pub fn add(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// The mark that must come next.
    pub fn mark(&self) -> String {
        format!("{WORDS}{:08x}", self.0.clone().finalize())
    }
}

/// The mark that must follow `before`.
pub fn mark_after(before: &[u8]) -> String {
    let mut marker = Marker::default();
    marker.add(before);
    marker.mark()
}

pub fn marked_svg(svg: &str) -> String {
    marked(svg, "</svg>", "<g data-mark=\"", SVG_END)
}

pub fn marked_html(page: &str) -> String {
    marked(page, "</html>", "<!-- ", HTML_END)
}

/// The object, which must not be empty, gets a last key `Note`.
pub fn marked_json(object: &str) -> String {
    marked(object, "\n}", ",\n  \"Note\": \"", JSON_END)
}

/// The mark is a comment before the file's last three lines, which say where its table of objects is.
pub fn marked_pdf(mut pdf: Vec<u8>) -> Vec<u8> {
    const KEYWORD: &[u8] = b"startxref";
    let at = pdf.windows(KEYWORD.len()).rposition(|it| it == KEYWORD).expect("a PDF ends so");
    let offset: String =
        pdf.split_off(at).into_iter().filter(u8::is_ascii_digit).map(char::from).collect();
    pdf.push(b'%');
    pdf.extend(format!("{}\nstartxref\n{offset:0>10}\n%%EOF\n", mark_after(&pdf)).into_bytes());
    pdf
}

fn marked(document: &str, last_tag: &str, opening: &str, end: &str) -> String {
    let body = document.trim_end().strip_suffix(last_tag).expect("that tag ends the document");
    let before = format!("{body}{opening}");
    format!("{before}{}{end}", mark_after(before.as_bytes()))
}

/// Whether Ruleplay made this file, and nothing has changed it since.
pub fn is_marked(file: &[u8]) -> bool {
    CLOSINGS.iter().any(|closing| {
        let Some(at) = file.len().checked_sub(LENGTH + closing.len()) else { return false };
        let (mark, rest) = file[at..].split_at(LENGTH);
        rest.iter().zip(*closing).all(|(found, wanted)| found == wanted || *wanted == b'?')
            && mark == mark_after(&file[..at]).as_bytes()
    })
}
