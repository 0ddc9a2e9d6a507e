//! Lays boxes out like words on a page.

pub struct Flow {
    /// The top left corner of each box.
    pub corners: Vec<(f32, f32)>,
    pub width: f32,
    pub height: f32,
}

/// Puts boxes of these widths and heights into rows no wider than `width`, with gaps across and
/// down. A box that is wider by itself has a row of its own.
pub fn flow(sizes: impl IntoIterator<Item = (f32, f32)>, width: f32, gaps: (f32, f32)) -> Flow {
    let mut flow = Flow { corners: Vec::new(), width: 0.0, height: 0.0 };
    let (mut x, mut y) = (0.0, 0.0);
    for (box_width, box_height) in sizes {
        if x > 0.0 && x + box_width > width + 0.01 {
            (x, y) = (0.0, flow.height + gaps.1);
        }
        flow.corners.push((x, y));
        flow.width = flow.width.max(x + box_width);
        flow.height = flow.height.max(y + box_height);
        x += box_width + gaps.0;
    }
    flow
}
