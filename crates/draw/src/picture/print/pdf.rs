//! Pages of SVG as a PDF.

use std::io;

use krilla::Document;
use krilla::geom::Size;
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use ruleplay_core::mark::marked_pdf;

use crate::picture::canvas::Point;

pub fn of(
    title: &str,
    (width, height): Point,
    pages: impl Iterator<Item = String>,
) -> io::Result<Vec<u8>> {
    let (mut document, size) =
        (Document::new(), Size::from_wh(width, height).expect("paper has a size"));
    document.set_metadata(Metadata::new().title(title.to_owned()).creator("Ruleplay".to_owned()));
    for svg in pages {
        let tree =
            usvg::Tree::from_str(&svg, &usvg::Options::default()).map_err(io::Error::other)?;
        let mut page = document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, SvgSettings::default());
    }
    document
        .finish()
        .map(marked_pdf)
        .map_err(|error| io::Error::other(format!("an image may be damaged ({error:?})")))
}
