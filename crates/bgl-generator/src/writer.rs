//! Fills templates in.
//!
//! | In a template | Meaning |
//! |---|---|
//! | `$rule` | One of the rule's templates, from the grammar or the scope. Fails if none will do. |
//! | `$(a=rule)`, `$(a:rule)`, `$a` | The same, remembered and written; remembered only; written again. |
//! | `$(?rule)`, `$(!rule)` | Fails unless the scope has that rule; fails if it has. |
//! | `$(add rule text)` | Adds to the scope, up to the end of the template. |
//! | `$(members kind)` | Draws a range: `$k` is its kind and `$s` its source. With no kind, any. |
//! | `$(where kind)` | A filter on `this`. With no kind, for the range last drawn. |
//! | `$(this kind)`, `$(alias)` | Makes `this`, or a new name, the candidate from here on. |
//! | `$(subject kind name)` | Makes that name the one that filters test. |
//! | `$(local a)` | Makes `$a` a known member of the range last drawn. |
//! | `$(costs n)`, `$(each)` | What follows runs n times, or once per member. Fails if that is too slow. |
//! | `$(costs n worst)` | The same, where the checker reckons with more. |

use ruleplay_core::Rng;

use crate::grammar::{KINDS, RULES};

/// How often the innermost part of an action may run.
const HEAVIEST: u64 = 12_000;
/// The checker refuses what could take too long at worst, and knows less than we do.
const WORST: u64 = 30_000_000;
/// Beyond this depth, or this many templates for one action, only the simplest are taken.
const DEEP: u32 = 16;
const LARGE: u32 = 110;

pub struct Writer {
    rng: Rng,
    /// Rules beside the grammar's: the world's names and features, then locals.
    scope: Vec<(String, String)>,
    /// The most members that the checker may reckon with for one range.
    largest_range: u32,
    names: u32,
    size: u32,
    heaviest: Weight,
    weight_of_last: Weight,
}

/// How often a text runs.
#[derive(Clone, Copy, Default)]
struct Weight {
    likely: u64,
    worst: u64,
}

const ONCE: Weight = Weight { likely: 1, worst: 1 };

impl Weight {
    fn max(self, other: Weight) -> Weight {
        Weight { likely: self.likely.max(other.likely), worst: self.worst.max(other.worst) }
    }

    fn directive(self) -> String {
        format!("$(costs {} {})", self.likely, self.worst)
    }
}

/// What holds at one place in a template.
#[derive(Clone, Default)]
struct Place {
    depth: u32,
    weight: Weight,
    /// The kind of `this`.
    this: Option<&'static str>,
    /// The kind and name of what filters test.
    subject: Option<(&'static str, String)>,
    /// The kind and size of the range last drawn.
    range: (&'static str, u32),
    remembered: Vec<(char, String)>,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        let rng = Rng::chance(seed);
        Writer {
            rng,
            scope: Vec::new(),
            largest_range: 200,
            names: 0,
            size: 0,
            heaviest: ONCE,
            weight_of_last: ONCE,
        }
    }

    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.rng.below(high - low + 1)
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.rng.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.below(items.len() as u32) as usize]
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn add(&mut self, rule: &str, template: &str) {
        self.scope.push((rule.to_owned(), template.to_owned()));
    }

    pub fn has(&self, rule: &str) -> bool {
        self.scope.iter().any(|(name, _)| name == rule)
    }

    /// The kinds of value that this world has.
    pub fn kinds(&self) -> Vec<&'static str> {
        KINDS.into_iter().filter(|kind| self.has(&format!("has_{kind}"))).collect()
    }

    pub fn note_range(&mut self, members: u32) {
        self.largest_range = self.largest_range.max(members);
    }

    /// A directive for using the heaviest text so far.
    pub fn cost_of_heaviest(&self) -> String {
        self.heaviest.directive()
    }

    pub fn cost_of_last(&self) -> String {
        self.weight_of_last.directive()
    }

    pub fn write(&mut self, template: &str) -> String {
        (self.size, self.weight_of_last) = (0, ONCE);
        let text = self.fill(template, &Place { weight: ONCE, ..Place::default() });
        self.heaviest = self.heaviest.max(self.weight_of_last);
        text.unwrap_or_else(|| panic!("nothing fits `{template}`"))
    }

    fn rule(&mut self, name: &str, place: &Place) -> Option<String> {
        if let Some(kind) = name.strip_prefix("it_") {
            return place.subject.clone().filter(|(its, _)| *its == kind).map(|(_, name)| name);
        }
        if let Some(kind) = name.strip_prefix("this_") {
            return (place.this == Some(kind)).then(|| "this".to_owned());
        }
        match name {
            "fresh" => return Some(self.fresh("x")),
            "part" => self.size = 0,
            _ => self.size += 1,
        }
        let in_scope = self.scope.iter().filter(|(rule, _)| rule == name);
        let mut templates: Vec<(u32, String)> =
            in_scope.map(|(_, text)| (1, text.clone())).collect();
        let may_simplify = templates.is_empty();
        templates.extend(RULES.get(name).into_iter().flatten().map(|t| (t.weight, t.text.clone())));
        while !templates.is_empty() && place.depth < 3 * DEEP {
            let simplify = may_simplify && (place.depth > DEEP || self.size > LARGE);
            let at = if simplify { 0 } else { self.weighted(&templates) };
            if let Some(text) = self.fill(&templates.remove(at).1, place) {
                return Some(text);
            }
        }
        None
    }

    fn weighted(&mut self, templates: &[(u32, String)]) -> usize {
        let mut left = self.rng.below(templates.iter().map(|(weight, _)| weight).sum());
        let is_drawn = |(weight, _): &(u32, String)| {
            left.checked_sub(*weight).map(|rest| left = rest).is_none()
        };
        templates.iter().position(is_drawn).expect("the draw is below the sum")
    }

    fn fill(&mut self, template: &str, outer: &Place) -> Option<String> {
        let mut place = Place { depth: outer.depth + 1, remembered: Vec::new(), ..outer.clone() };
        let scope = self.scope.len();
        let text = self.fill_holes(template, &mut place);
        self.scope.truncate(scope);
        text
    }

    fn fill_holes(&mut self, mut template: &str, place: &mut Place) -> Option<String> {
        let mut text = String::new();
        while let Some((before, hole)) = template.split_once('$') {
            text += before;
            if let Some(hole) = hole.strip_prefix('(') {
                let (directive, rest) = hole.split_once(')').expect("a directive is closed");
                text += &self.directive(directive, place)?;
                template = rest;
            } else {
                let end = hole.find(|c: char| !c.is_ascii_lowercase() && c != '_');
                let (name, rest) = hole.split_at(end.unwrap_or(hole.len()));
                text += &if name.len() == 1 { place.recall(name) } else { self.rule(name, place)? };
                template = rest;
            }
        }
        Some(text + template)
    }

    fn directive(&mut self, directive: &str, place: &mut Place) -> Option<String> {
        if let Some(rule) = directive.strip_prefix(['?', '!']) {
            let is_subject = |kind| place.subject.as_ref().is_some_and(|(its, _)| *its == kind);
            let found = rule.strip_prefix("it_").map_or_else(|| self.has(rule), is_subject);
            return (found == directive.starts_with('?')).then(String::new);
        }
        if let Some((letter, rule)) = directive.split_once(['=', ':']) {
            let text = self.rule(rule, place)?;
            place.remembered.push((letter.parse().expect("one letter"), text.clone()));
            return Some(if directive.contains('=') { text } else { String::new() });
        }
        match directive.split(' ').collect::<Vec<_>>()[..] {
            ["add", rule] => self.add(rule, ""),
            ["add", rule, text] => {
                self.add(rule, &if text.len() == 1 { place.recall(text) } else { text.to_owned() })
            }
            ["members"] => {
                let kinds = self.kinds();
                let kind = if self.has("has_field") && self.percent(40) {
                    "field"
                } else {
                    self.pick(&kinds)
                };
                self.members(kind, place)?;
            }
            ["members", kind] => self.members(known(kind), place)?,
            ["where"] => return self.fill("$(this)$filter", place),
            ["where", kind] => return self.fill(&format!("$(this {kind})$filter"), place),
            ["this"] => {
                self.repeat(place.range.1, place)?;
                place.make_this(place.range.0);
            }
            ["this", kind] => place.make_this(known(kind)),
            ["subject", kind, name] => {
                let name = if name.len() == 1 { place.recall(name) } else { name.to_owned() };
                place.subject = Some((known(kind), name));
            }
            ["alias"] => {
                self.repeat(place.range.1, place)?;
                let name = self.fresh("m");
                self.add(&format!("local_{}", place.range.0), &name);
                place.subject = Some((place.range.0, name.clone()));
                place.remembered.push(('m', name));
            }
            ["local", letter] => {
                self.add(&format!("local_{}", place.range.0), &place.recall(letter))
            }
            ["each"] => self.repeat(place.range.1, place)?,
            ["costs", times] => self.repeat(times.parse().expect("a number"), place)?,
            ["costs", likely, worst] => {
                let [likely, worst] = [likely, worst].map(|times| times.parse().expect("a number"));
                self.weigh(Weight { likely, worst }, place)?;
            }
            _ => panic!("`{directive}` is no directive"),
        }
        Some(String::new())
    }

    fn members(&mut self, kind: &'static str, place: &mut Place) -> Option<()> {
        self.has(&format!("has_{kind}")).then_some(())?;
        let range = self.rule(&format!("{kind}_members"), place)?;
        let [word, source, size] = range.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("`{range}` is not KIND | SOURCE | SIZE");
        };
        place.range = (kind, size.parse().expect("a number"));
        let source = if source.is_empty() { String::new() } else { format!(" {source}") };
        place.remembered.extend([('k', word.to_owned()), ('s', source)]);
        self.repeat(place.range.1, &mut place.clone())
    }

    fn repeat(&mut self, times: u32, place: &mut Place) -> Option<()> {
        let (likely, worst) = (times.max(1).into(), times.max(self.largest_range).into());
        self.weigh(Weight { likely, worst }, place)
    }

    fn weigh(&mut self, times: Weight, place: &mut Place) -> Option<()> {
        let Weight { likely, worst } = place.weight;
        place.weight = Weight { likely: likely * times.likely, worst: worst * times.worst };
        if place.weight.likely > HEAVIEST || place.weight.worst > WORST {
            return None;
        }
        self.weight_of_last = self.weight_of_last.max(place.weight);
        Some(())
    }
}

impl Place {
    fn recall(&self, letter: &str) -> String {
        let found = self.remembered.iter().rfind(|(its, _)| letter.starts_with(*its));
        found.unwrap_or_else(|| panic!("`${letter}` is not set")).1.clone()
    }

    fn make_this(&mut self, kind: &'static str) {
        self.this = Some(kind);
        self.subject = Some((kind, "this".to_owned()));
    }
}

fn known(kind: &str) -> &'static str {
    KINDS.into_iter().find(|known| *known == kind).expect("a kind of value")
}
