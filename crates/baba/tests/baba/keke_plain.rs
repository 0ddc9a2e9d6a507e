//! The Keke rules, written straight from their description with no thought of speed. It is the
//! oracle of the tests and the baseline of the benchmark.

use std::collections::{BTreeMap, BTreeSet};

const KINDS: &str = "bsfoalrwkgv";

#[derive(Clone, Debug)]
struct Piece {
    symbol: char,
    cell: usize,
    facing: Option<isize>,
    mobile: bool,
    solid: bool,
}

#[derive(Clone, Debug)]
pub struct Plain {
    width: usize,
    border: Vec<bool>,
    /// Every piece that there has ever been.
    pieces: Vec<Piece>,
    words: Vec<usize>,
    roster: Vec<usize>,
    kind_lists: BTreeMap<char, Vec<usize>>,
    seen: BTreeSet<char>,
    slots: Vec<Option<usize>>,
    rules: Vec<(char, char)>,
    pub won: bool,
}

fn kind_of(noun: char) -> Option<char> {
    Some(noun.to_ascii_lowercase()).filter(|&kind| noun != kind && KINDS.contains(kind))
}

fn strike(list: &mut Vec<usize>, thing: usize) {
    match list.iter().position(|&other| other == thing) {
        Some(at) => drop(list.remove(at)),
        None => drop(list.pop()),
    }
}

impl Plain {
    pub fn new(ascii: &str) -> Plain {
        let cells: Vec<char> = ascii.lines().flat_map(str::chars).collect();
        let mut plain = Plain {
            width: ascii.lines().next().unwrap().len(),
            border: cells.iter().map(|&symbol| symbol == '_').collect(),
            pieces: Vec::new(),
            words: Vec::new(),
            roster: Vec::new(),
            kind_lists: KINDS.chars().map(|kind| (kind, Vec::new())).collect(),
            seen: BTreeSet::new(),
            slots: vec![None; cells.len()],
            rules: Vec::new(),
            won: false,
        };
        for (cell, &symbol) in cells.iter().enumerate().filter(|(_, it)| !"_. ".contains(**it)) {
            plain.slots[cell] = Some(plain.make(symbol, cell));
        }
        plain.read_rules();
        plain
    }

    fn make(&mut self, symbol: char, cell: usize) -> usize {
        let (id, is_word) = (self.pieces.len(), !KINDS.contains(symbol));
        self.pieces.push(Piece { symbol, cell, facing: None, mobile: is_word, solid: false });
        if is_word {
            self.words.push(id);
        } else {
            self.roster.push(id);
            self.kind_lists.get_mut(&symbol).unwrap().push(id);
            self.seen.insert(symbol);
        }
        id
    }

    fn is_word(&self, piece: usize) -> bool {
        !self.pieces[piece].symbol.is_ascii_lowercase()
    }

    fn group(&self, properties: &str) -> Vec<usize> {
        let rules = self.rules.iter().filter(|rule| properties.contains(rule.1));
        rules
            .filter_map(|rule| kind_of(rule.0))
            .flat_map(|kind| self.kind_lists[&kind].clone())
            .collect()
    }

    pub fn play(&mut self, action: char) {
        let (mut moved, width) = (Vec::new(), self.width as isize);
        if let Some(at) = "udlr".find(action) {
            for you in self.group("2") {
                self.try_move(you, [-width, width, -1, 1][at], &mut moved);
            }
            self.destroy();
        }
        for mover in self.group("7") {
            let facing = self.pieces[mover].facing.unwrap();
            if !self.try_move(mover, facing, &mut moved) {
                self.pieces[mover].facing = Some(-facing);
            }
        }
        self.destroy();
        for _ in 0..moved.iter().filter(|&&piece| self.is_word(piece)).count() {
            self.read_rules();
        }
        self.won = !self.pairs(&self.group("2"), &self.group("3"), true).is_empty();
    }

    /// `None` beyond the edge.
    fn neighbour(&self, cell: usize, step: isize) -> Option<usize> {
        let to = cell.checked_add_signed(step).filter(|&to| to < self.slots.len())?;
        (step.abs() > 1 || to / self.width == cell / self.width).then_some(to)
    }

    fn try_move(&mut self, a: usize, step: isize, moved: &mut Vec<usize>) -> bool {
        let from = self.pieces[a].cell;
        let Some(to) = self.neighbour(from, step) else { return false };
        if moved.contains(&a) || !self.pieces[a].mobile || self.border[to] {
            return false;
        }
        let succeeds = match self.slots[to] {
            None => true,
            Some(b) if self.pieces[b].solid => false,
            Some(b) if !self.pieces[b].mobile => true,
            Some(b) if self.is_word(b) || self.group("5").contains(&b) => {
                self.try_move(b, step, moved)
            }
            Some(b) => {
                let you = self.group("2");
                you.contains(&b) && !you.contains(&a)
            }
        };
        if succeeds {
            (self.slots[from], self.slots[to]) = (None, Some(a));
            (self.pieces[a].cell, self.pieces[a].facing) = (to, Some(step));
            moved.push(a);
        }
        succeeds
    }

    fn read_rules(&mut self) {
        self.rules.clear();
        for is in self.words.clone().into_iter().filter(|&word| self.pieces[word].symbol == '1') {
            for step in [1, self.width as isize] {
                let word = |step: isize| {
                    let slot = self.slots[self.neighbour(self.pieces[is].cell, step)?];
                    slot.filter(|&it| self.is_word(it)).map(|it| self.pieces[it].symbol)
                };
                if let Some(rule) = word(-step).zip(word(step))
                    && !self.rules.contains(&rule)
                {
                    self.rules.push(rule);
                }
            }
        }
        let nouns = self.rules.iter().filter_map(|rule| kind_of(rule.0).zip(kind_of(rule.1)));
        let transforms: Vec<_> = nouns.collect();
        let protected = transforms.iter().filter(|(x, y)| x == y && self.seen.contains(x));
        let protected: Vec<_> = protected.map(|rule| rule.0).collect();
        for (x, y) in transforms.into_iter().filter(|rule| !protected.contains(&rule.0)) {
            for old in self.kind_lists[&x].clone() {
                let cell = self.pieces[old].cell;
                let new = self.make(y, cell);
                if self.slots[cell] == Some(old) {
                    self.slots[cell] = Some(new);
                }
                strike(&mut self.roster, old);
                strike(self.kind_lists.get_mut(&x).unwrap(), old);
            }
        }
        self.refresh();
    }

    fn refresh(&mut self) {
        for &thing in &self.roster {
            (self.pieces[thing].mobile, self.pieces[thing].solid) = (false, false);
        }
        self.group("275").into_iter().for_each(|thing| self.pieces[thing].mobile = true);
        self.group("6").into_iter().for_each(|thing| self.pieces[thing].solid = true);
        self.group("7")
            .into_iter()
            .for_each(|thing| _ = self.pieces[thing].facing.get_or_insert(1));
        for &id in self.roster.iter().chain(&self.words) {
            let piece = &self.pieces[id];
            self.slots[piece.cell] = (piece.mobile || piece.solid).then_some(id);
        }
    }

    fn pairs(&self, outer: &[usize], inner: &[usize], with_itself: bool) -> Vec<[usize; 2]> {
        let all = outer.iter().flat_map(|&p| inner.iter().map(move |&q| [p, q]));
        all.filter(|&[p, q]| self.pieces[p].cell == self.pieces[q].cell && (with_itself || p != q))
            .collect()
    }

    fn destroy(&mut self) {
        let sink = self.group("0");
        for round in 1..=3 {
            let pairs = match round {
                1 => self.pairs(&self.group("2"), &self.group("40"), true),
                2 => self.pairs(&self.roster, &sink, false),
                _ => self.pairs(&self.group("8"), &self.group("9"), true),
            };
            for pair in &pairs {
                pair.iter().for_each(|&thing| strike(&mut self.roster, thing));
                for &thing in pair {
                    strike(self.kind_lists.get_mut(&self.pieces[thing].symbol).unwrap(), thing);
                }
                self.slots[self.pieces[pair[0]].cell] = None;
            }
            if !pairs.is_empty() {
                self.refresh();
            }
        }
    }

    pub fn dump(&self) -> String {
        let listed =
            self.words.iter().chain(&self.roster).chain(self.kind_lists.values().flatten());
        let mut cells = vec![Vec::new(); self.slots.len()];
        for &id in BTreeSet::from_iter(listed.chain(self.slots.iter().flatten())) {
            cells[self.pieces[id].cell].push(self.pieces[id].symbol);
        }
        let cells = cells.iter_mut().zip(&self.border).map(|(symbols, &is_border)| {
            symbols.sort();
            match symbols.len() {
                0 => if is_border { "_" } else { "." }.to_owned(),
                1 => symbols[0].to_string(),
                _ => format!("[{}]", String::from_iter(&*symbols)),
            }
        });
        let cells: Vec<_> = cells.collect();
        cells.chunks(self.width).map(<[_]>::concat).collect::<Vec<_>>().join("/")
    }
}
