//! The `simple` rules and breadth-first search, written as plainly as they can be. They are the
//! tests' oracle and the benchmark's baseline, and share no code with the engine.

use std::collections::{HashSet, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Ongoing,
    Won,
    Lost,
}

#[derive(Clone, Debug)]
pub struct Plain {
    width: usize,
    grid: Vec<u8>,
    /// Noun and complement, as last read.
    pub rules: Vec<(u8, u8)>,
    pub standing: Standing,
}

impl Plain {
    pub fn new(rows: &[String]) -> Plain {
        let (width, grid) = (rows[0].len(), rows.concat().into_bytes());
        let mut game = Plain { width, grid, rules: Vec::new(), standing: Standing::Ongoing };
        game.settle();
        game
    }

    pub fn rows(&self) -> Vec<String> {
        self.grid.chunks(self.width).map(|row| String::from_utf8_lossy(row).into()).collect()
    }

    /// Plays one of `^V<>`.
    pub fn play(&mut self, mv: u8) {
        if self.standing != Standing::Ongoing {
            return;
        }
        let mut movers: Vec<usize> =
            (0..self.grid.len()).filter(|&at| self.is(self.grid[at], b'y')).collect();
        if mv == b'V' || mv == b'>' {
            movers.reverse();
        }
        for mover in movers {
            self.step(mover, mv);
        }
        if self.standing == Standing::Ongoing {
            self.settle();
        }
    }

    fn step(&mut self, mover: usize, mv: u8) {
        let is_push = |cell: u8| cell.is_ascii_lowercase() || self.is(cell, b'p');
        let next = self.neighbour(mover, mv);
        let mut end = next;
        while let Some(at) = end.filter(|&at| is_push(self.grid[at])) {
            end = self.neighbour(at, mv);
        }
        if let Some(gap) = end.filter(|&at| self.grid[at] == b'.') {
            let (mut at, mut carried) = (mover, b'.');
            while at != gap {
                std::mem::swap(&mut self.grid[at], &mut carried);
                at = self.neighbour(at, mv).unwrap();
            }
            self.grid[gap] = carried;
        } else if next.is_some_and(|at| self.is(self.grid[at], b'n')) {
            self.standing = Standing::Won;
        }
    }

    fn neighbour(&self, at: usize, mv: u8) -> Option<usize> {
        match mv {
            b'^' => at.checked_sub(self.width),
            b'V' => Some(at + self.width).filter(|&below| below < self.grid.len()),
            b'<' => (!at.is_multiple_of(self.width)).then(|| at - 1),
            _ => Some(at + 1).filter(|right| !right.is_multiple_of(self.width)),
        }
    }

    fn is(&self, cell: u8, complement: u8) -> bool {
        cell.is_ascii_uppercase() && self.rules.contains(&(cell.to_ascii_lowercase(), complement))
    }

    fn read_rules(&mut self) {
        self.rules.clear();
        for at in (0..self.grid.len()).filter(|&at| self.grid[at] == b'i') {
            for (back, on) in [(b'<', b'>'), (b'^', b'V')] {
                if let (Some(before), Some(after)) =
                    (self.neighbour(at, back), self.neighbour(at, on))
                    && b"bfrw".contains(&self.grid[before])
                    && b"bfrwypn".contains(&self.grid[after])
                {
                    self.rules.push((self.grid[before], self.grid[after]));
                }
            }
        }
    }

    fn settle(&mut self) {
        self.read_rules();
        let you_is_win =
            |game: &Plain| game.grid.iter().any(|&cell| game.is(cell, b'y') && game.is(cell, b'n'));
        if !you_is_win(self) {
            for at in 0..self.grid.len() {
                let cell = self.grid[at];
                if cell.is_ascii_uppercase()
                    && !self.is(cell, cell.to_ascii_lowercase())
                    && let Some(target) = b"bfrw".iter().find(|&&noun| self.is(cell, noun))
                {
                    self.grid[at] = target.to_ascii_uppercase();
                }
            }
        }
        if you_is_win(self) {
            self.standing = Standing::Won;
        } else if !self.grid.iter().any(|&cell| self.is(cell, b'y')) {
            self.standing = Standing::Lost;
        }
    }
}

/// The first of the shortest lines to an ending that `is_goal`, and the number of grids stored.
pub fn search(start: &Plain, is_goal: impl Fn(&Plain) -> bool) -> (Option<String>, usize) {
    search_avoiding(start, is_goal, |_| false)
}

/// [`search`], over the lines on which no move leads to a position that `is_banned`.
pub fn search_avoiding(
    start: &Plain,
    is_goal: impl Fn(&Plain) -> bool,
    is_banned: impl Fn(&Plain) -> bool,
) -> (Option<String>, usize) {
    if start.standing != Standing::Ongoing {
        return (is_goal(start).then(String::new), 1);
    }
    let mut seen = HashSet::from([start.grid.clone()]);
    let mut reached_by = vec![(0, 0)];
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((game, mut number)) = queue.pop_front() {
        for mv in *b"^V<>" {
            let mut child = game.clone();
            child.play(mv);
            if is_banned(&child) {
                continue;
            }
            if child.standing == Standing::Ongoing {
                if !seen.contains(&child.grid) {
                    seen.insert(child.grid.clone());
                    queue.push_back((child, reached_by.len()));
                    reached_by.push((number, mv));
                }
            } else if is_goal(&child) {
                let mut line = vec![mv];
                while number != 0 {
                    line.push(reached_by[number].1);
                    number = reached_by[number].0;
                }
                return (Some(line.into_iter().rev().map(char::from).collect()), seen.len());
            }
        }
    }
    (None, seen.len())
}
