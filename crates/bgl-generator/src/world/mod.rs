//! Draws the declarations, and tells the writer the names that they give.
//!
//! The rules that it adds: `has_KIND`; `var_KIND` for variables that always hold a value;
//! `HOLDER_KIND` for attributes to read and `HOLDER_KIND_var` for those that play may set.

mod modern;

use std::fmt::Write;

use crate::writer::Writer;

/// Each with the percentage of programs that have it.
const FEATURES: [(&str, u32); 11] = [
    ("risky", 28),
    ("stacking", 45),
    ("token_references", 50),
    ("owner_changes", 50),
    ("distances", 25),
    ("dropouts", 45),
    ("chance", 60),
    ("mixed", 30),
    ("kindless", 20),
    ("time_outs", 25),
    ("handovers", 40),
];

/// Around the sizes at which a set of fields needs another word, with and without a margin.
const GRIDS: [(u32, u32); 26] = [
    (1, 1),
    (1, 5),
    (6, 1),
    (2, 2),
    (3, 3),
    (3, 3),
    (4, 3),
    (4, 4),
    (5, 5),
    (3, 6),
    (7, 6),
    (7, 8),
    (9, 7),
    (8, 8),
    (8, 8),
    (13, 5),
    (64, 1),
    (2, 33),
    (9, 9),
    (11, 11),
    (16, 8),
    (43, 3),
    (65, 2),
    (19, 19),
    (20, 20),
    (21, 20),
];
const TRACKS: [u32; 16] = [1, 2, 3, 4, 6, 7, 10, 14, 24, 63, 64, 65, 127, 128, 129, 401];

/// Each keeps the field at 1, 1, so that no board is empty.
const HOLES: [&str; 6] = [
    "NOT (this.column == 2 AND this.row == 2)",
    "(this.column + this.row) % 2 == 0",
    "this.row <= this.column",
    "this.column != 3",
    "this.row % 2 == 1 OR this.column % 4 == 1",
    "((this.column * 7) + (this.row * 3)) % 11 != 4",
];

#[derive(Default)]
pub struct World {
    pub players: String,
    pub seats: u32,
    pub player_declarations: String,
    pub declarations: String,
    /// Each card's declaration, from its name to the end of its variables.
    pub cards: Vec<String>,
    /// Templates that give each variable and attribute a value of its kind.
    pub player_setup: String,
    pub setup: String,
    /// What the `RULES` start with.
    pub phases: String,
}

pub fn draw(writer: &mut Writer) -> World {
    let mut world = World::default();
    for (feature, chance) in FEATURES {
        if writer.percent(chance) {
            writer.add(feature, "");
        }
    }
    world.players(writer);
    let style = writer.between(0, 19);
    if style < 16 {
        world.fields(writer);
        if writer.percent(88) {
            world.tokens(writer);
        }
    }
    if (12..19).contains(&style) {
        world.cards(writer);
    }
    if writer.has("modern") {
        world.modern(writer);
    }
    world.variables(writer);
    world
}

impl World {
    fn declare(&mut self, line: &str) {
        writeln!(self.declarations, "{line}").unwrap();
    }

    fn players(&mut self, writer: &mut Writer) {
        let fewest = writer.pick(&[1, 2, 2, 2, 2, 2, 3, 3, 4, 5]);
        self.seats = if writer.percent(15) { writer.between(fewest, 5) } else { fewest };
        self.players = match self.seats == fewest {
            true => fewest.to_string(),
            false => format!("{fewest}-{}", self.seats),
        };
        if fewest > 2 {
            writer.add("many_players", "");
        }
        for rule in ["has_number", "has_player"] {
            writer.add(rule, "");
        }
        self.declare(&format!("OPTION option = {}", writer.between(0, 4)));
        self.declare("NAMES Suit { Clubs Spades Hearts }\nturns = 0");
        self.player_declarations += "score = 0\n";
        writer.add("player_number", "score");
        writer.add("player_number_var", "score");
    }

    fn fields(&mut self, writer: &mut Writer) {
        let mut variables = String::new();
        if writer.percent(45) {
            variables = format!("seeds = {}", writer.pick(&["0", "2", "option"]));
            writer.add("field_number", "seeds");
            writer.add("field_number_var", "seeds");
        }
        let mut total = 0;
        for _ in 0..writer.pick(&[1, 1, 1, 1, 1, 2, 2, 3]) {
            total += match writer.between(0, 9) {
                0..=6 => self.grid(writer, &variables, total),
                7 | 8 => self.track(writer, &variables),
                _ => self.free_fields(writer, &variables),
            };
        }
        // On a large board, one-way links decide how a group is found.
        if total > 64 && writer.percent(20) {
            total += self.free_fields(writer, &variables);
        }
        writer.note_range(total * 2);
        writer.add("has_field", "");
        writer.add("field_count", &total.to_string());
        if writer.percent(30) {
            self.setup += "FOR EACH FIELD AS each { each.height = $fixed_height }\n";
            writer.add("field_number", "height");
        }
    }

    fn grid(&mut self, writer: &mut Writer, variables: &str, fields_before: u32) -> u32 {
        let name = writer.fresh("G");
        let (width, height) =
            writer.pick(&GRIDS[..if fields_before > 100 { 14 } else { GRIDS.len() }]);
        let word = writer.pick(&["GRID", "GRID", "GRID", "HEXGRID"]);
        let holes = match writer.percent(25) {
            true => format!(" WHERE {}", writer.pick(&HOLES)),
            false => String::new(),
        };
        self.declare(&format!("OPTION {name}Width = {width}"));
        self.declare(&format!("{word} {name} {name}Width BY {height}{holes} {{ {variables} }}"));
        for _ in 0..3 {
            let (column, row) = (writer.between(1, width), writer.between(1, height));
            writer.add("named_field", &format!("{name}[{column}, {row}]"));
        }
        writer.add("first_field", &format!("{name}[1, 1]"));
        writer.add("edge", &width.to_string());
        writer.add("edge", &height.to_string());
        writer.add("grid", &name);
        writer.add("has_direction", "");
        writer.add("board_members", &format!("{name} | | {}", width * height));
        writer.add("board", &name);
        width * height
    }

    fn track(&mut self, writer: &mut Writer, variables: &str) -> u32 {
        let (name, length) = (writer.fresh("T"), writer.pick(&TRACKS));
        let word = writer.pick(&["TRACK", "RING"]);
        self.declare(&format!("{word} {name} {length} {{ {variables} }}"));
        let place = writer.between(1, length);
        writer.add("named_field", &format!("{name}[{place}]"));
        writer.add("first_field", &format!("{name}[1]"));
        writer.add("edge", &length.to_string());
        writer.add("track", &name);
        writer.add("board_members", &format!("{name} | | {length}"));
        writer.add("board", &name);
        length
    }

    /// Fields with one-way links.
    fn free_fields(&mut self, writer: &mut Writer, variables: &str) -> u32 {
        let (prefix, count) = (writer.fresh("F"), writer.pick(&[1, 3, 5, 9, 24, 70]));
        for number in 1..=count {
            let mut links: Vec<u32> =
                (0..writer.between(0, 4)).map(|_| writer.between(1, count)).collect();
            links.retain(|&link| link != number);
            links.sort_unstable();
            links.dedup();
            let links: String = links.iter().map(|link| format!("{prefix}_{link} ")).collect();
            let (partner, zone) = (writer.between(1, count), writer.between(1, 3));
            self.declare(&format!(
                "FIELD {prefix}_{number} {{ {links}partner = {prefix}_{partner} zone = {zone} {variables} }}"
            ));
        }
        writer.add("named_field", &format!("{prefix}_{count}"));
        writer.add("first_field", &format!("{prefix}_1"));
        writer.add("edge", "3");
        writer.add("field_field", "partner");
        writer.add("partial_field_number", "zone");
        count
    }

    fn tokens(&mut self, writer: &mut Writer) {
        let has_attributes = writer.percent(40);
        let fields: u32 = writer.write("$field_count").parse().expect("a number");
        let mut total = 0;
        for number in 0..writer.pick(&[1, 1, 1, 2, 2, 3]) {
            let name = writer.fresh("Piece");
            let limit = writer.percent(35).then(|| writer.pick(&[1, 3, 8, 20, 64, 70, 130]));
            let clause = limit.map_or(String::new(), |limit| format!(" LIMIT {limit}"));
            let mut variables = String::new();
            if has_attributes {
                variables = format!(
                    " {{ power = {number} {} }}",
                    if number == 0 { "SECRET age = 0" } else { "" }
                );
            }
            self.declare(&format!("TOKEN {name}{clause}{variables}"));
            let limit = limit.unwrap_or(fields.max(64));
            total += limit;
            writer.add("token_kind", &name);
            writer.add("spawn", &format!("IF COUNT({name}) < {limit} SPAWN {name}"));
            if limit >= fields {
                writer.add("roomy_token_kind", &name);
            }
        }
        writer.note_range(total);
        writer.add("has_token", "");
        writer.add("token_count", &total.min(fields * 2).to_string());
        if has_attributes {
            writer.add("token_number", "power");
            writer.add("partial_token_number", "age");
            if writer.percent(70) {
                writer.add("token_number_var", "power");
                writer.add("token_number_var", "age");
            }
        }
    }

    fn cards(&mut self, writer: &mut Writer) {
        let ranks = writer.pick(&[1, 2, 3, 4, 4, 7, 13, 21, 22, 45]);
        let (copies, jokers) = (writer.pick(&[1, 1, 1, 2]), writer.between(1, 3));
        self.cards.push(format!("Plain {{ suit = EACH Suit rank = EACH 1 TO {ranks} wear = 0"));
        self.cards.push("Joker { rank = 0 wear = 1 bonus = 5".to_owned());
        writer.note_range(3 * ranks * copies);
        let mut seen = || writer.pick(&["PUBLIC", "PRIVATE", "PROTECTED"]);
        let (stock, hand) = (seen(), seen());
        self.declare(&format!(
            "{stock} DECK stock {{ {copies} Plain {jokers} Joker }}\nPUBLIC DECK pile"
        ));
        let own = writer.pick(&["", "", "Joker", "2 Joker"]);
        writeln!(self.player_declarations, "{hand} DECK hand {{ {own} }}").unwrap();
        if writer.percent(40) {
            self.player_declarations += "PUBLIC DECK table\n";
            writer.add("player_deck", "table");
        }
        if writer.percent(45) {
            writer.add("card_number_var", "wear");
        }
        for (rule, text) in [
            ("has_card", ""),
            ("has_deck", ""),
            ("player_deck", "hand"),
            ("card_number", "rank"),
            ("card_number", "wear"),
            ("partial_card_number", "suit"),
            ("partial_card_number", "bonus"),
            ("card_count", &(3 * ranks * copies + jokers).to_string()),
        ] {
            writer.add(rule, text);
        }
    }

    fn variables(&mut self, writer: &mut Writer) {
        let mut kinds = writer.kinds();
        kinds.retain(|&kind| kind != "token" || writer.has("token_references"));
        if writer.has("grid") && writer.percent(70) {
            self.player_setup += "me.ahead = $compass\n";
            writer.add("player_direction", "ahead");
            if writer.percent(20) {
                writer.add("player_direction_var", "ahead");
            }
        }
        self.player_setup += "$player_setup";
        for number in 0..writer.between(2, 6) {
            let kind = if number == 0 { "number" } else { writer.pick(&kinds) };
            let name = writer.fresh(kind);
            if kind == "number" || writer.percent(50) {
                let initial = if kind == "number" {
                    writer.pick(&["0", "1", "-3", "option"])
                } else {
                    "null"
                };
                self.declare(&format!("{name} = {initial}"));
            }
            writeln!(self.setup, "{name} = $starting_{kind}").unwrap();
            writer.add(&format!("var_{kind}"), &name);
        }
        let holders: Vec<&str> =
            writer.kinds().into_iter().filter(|&k| k != "number" && k != "direction").collect();
        for _ in 0..writer.between(0, 4) {
            let (holder, kind) = (writer.pick(&holders), writer.pick(&kinds));
            self.working_attribute(writer, holder, kind);
        }
        if writer.has("mixed") {
            self.declare("mixed = 1");
            self.setup += "IF option == 9 { unset = 1 }\n";
            writer.add("partial_number", "unset");
        }
    }

    /// An attribute that is not declared, and that only some elements are given.
    fn working_attribute(&mut self, writer: &mut Writer, holder: &str, kind: &str) {
        let name = writer.fresh("attribute");
        let word = holder.to_uppercase();
        writeln!(
            self.setup,
            "FOR EACH {word} AS each WHERE $fixed_{holder}_filter {{ each.{name} = $starting_{kind} }}"
        )
        .unwrap();
        let rule = format!("{holder}_{kind}");
        writer.add(&if kind == "number" { format!("partial_{rule}") } else { rule.clone() }, &name);
        if writer.percent(60) {
            writer.add(&format!("{rule}_var"), &name);
        }
    }
}
