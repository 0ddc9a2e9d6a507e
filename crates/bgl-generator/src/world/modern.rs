//! The declarations that `grammar/modern.txt` uses.

use super::World;
use crate::grammar::KINDS;
use crate::writer::Writer;

impl World {
    /// Call it once the fields and the cards are drawn.
    pub(super) fn modern(&mut self, writer: &mut Writer) {
        let seen = writer.pick(&[
            "",
            "",
            " SEEN BY TEAM",
            " SEEN BY OTHERS",
            " SEEN BY (this.score >= me.score)",
        ]);
        let secret = if seen.is_empty() { "" } else { "SECRET " };
        self.player_declarations += &format!("team = EACH 1 TO 2\n{secret}tally[Suit] = 0{seen}\n");
        self.declare("flag = false\nDIE Loaded { Clubs Clubs Hearts }");
        self.phases += "PHASE Early { }\nPHASE Late { }\n";
        for kind in KINDS {
            writer.add(&format!("{kind}_every"), &kind.to_uppercase());
        }
        if writer.has("has_card") {
            self.player_declarations += &format!("PRIVATE DECK shared{seen}\n");
            let shape =
                writer.pick(&["\"XX\"", "\"XX/X.\"", "\"XX./.XX\" NO FLIPS", "\"X.X\" NO TURNS"]);
            self.cards[0] += &format!(" SHAPE {shape} EDGES Clubs, Spades, Clubs, Hearts");
        }
        if writer.has("has_field") && writer.percent(50) {
            let spot = if writer.has("has_card") {
                format!("{} DECK spot", writer.pick(&["PUBLIC", "PRIVATE"]))
            } else {
                String::new()
            };
            let seeds = if writer.has("field_number_var") { "seeds = 1" } else { "" };
            self.player_declarations += &format!("GRID yard 3 BY 2 {{ {seeds} {spot} }}\n");
            self.declare(&format!(
                "FIELD Port {{ {seeds} }} FIELD Bay {{ {seeds} }} FIELD Cape {{ {seeds} }}"
            ));
            for (length, ends) in
                ["Port TO Bay", "Bay TO Cape", "Cape TO Port", "Port TO Bay"].iter().enumerate()
            {
                self.declare(&format!("LINK {ends} {{ length = {length} {seeds} }}"));
            }
            ["has_yard", "has_links"]
                .into_iter()
                .chain((!spot.is_empty()).then_some("has_spots"))
                .for_each(|it| writer.add(it, ""));
            writer.add("named_field", "Port");
        }
    }
}
