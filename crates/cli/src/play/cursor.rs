//! How the cursor goes from one legal move to another.

use ruleplay_core::scene::Arrow;
use ruleplay_draw::terminal::Target;

/// In columns. A row is about two columns high.
fn middle(target: &Target) -> (i64, i64) {
    ((2 * target.x + target.width) as i64, 2 * (2 * target.y + target.height) as i64)
}

/// The nearest in that direction, with those straight ahead first.
pub fn step<'a>(targets: &'a [Target], from: &Target, arrow: Arrow) -> Option<&'a Target> {
    let (x, y) = middle(from);
    let cost = |target: &Target| {
        let (across, down) = (middle(target).0 - x, middle(target).1 - y);
        let (ahead, aside) = match arrow {
            Arrow::Up => (-down, across),
            Arrow::Down => (down, across),
            Arrow::Left => (-across, down),
            Arrow::Right => (across, down),
        };
        (ahead > 0).then_some((aside.abs() > 2 * ahead, ahead + 2 * aside.abs()))
    };
    targets
        .iter()
        .filter_map(|it| Some((cost(it)?, it)))
        .min_by_key(|&(cost, _)| cost)
        .map(|it| it.1)
}

/// The next in reading order, or the one before, going round.
pub fn cycle<'a>(targets: &'a [Target], from: &Target, backwards: bool) -> Option<&'a Target> {
    let mut order: Vec<_> = targets.iter().collect();
    order.sort_by_key(|target| (target.y, target.x));
    let at = order.iter().position(|&target| target == from)?;
    Some(order[(at + if backwards { order.len() - 1 } else { 1 }) % order.len()])
}

pub fn nearest<'a>(targets: &'a [Target], to: &Target) -> Option<&'a Target> {
    let (x, y) = middle(to);
    targets.iter().min_by_key(|it| (middle(it).0 - x).pow(2) + (middle(it).1 - y).pow(2))
}

/// The first whose name starts with what was typed, unless one is just that.
pub fn matching<'a>(targets: &'a [Target], typed: &str) -> Option<&'a Target> {
    let typed = typed.to_lowercase();
    let named =
        |fits: &dyn Fn(&str) -> bool| targets.iter().find(|it| fits(&it.name.to_lowercase()));
    named(&|name| name.trim_start_matches('@') == typed).or_else(|| {
        named(&|name| name.starts_with(&typed) || name.trim_start_matches('@').starts_with(&typed))
    })
}
