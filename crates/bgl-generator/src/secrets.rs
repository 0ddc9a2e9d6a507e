//! Small games full of secrets, from `grammar/secrets.txt`.

use crate::indented;
use crate::writer::Writer;

pub fn program_with_secrets(seed: u64) -> String {
    let mut writer = Writer::new(seed);
    let (players, ranks, copies) =
        (writer.between(2, 3), writer.between(3, 5), writer.between(1, 2));
    if copies > 1 {
        writer.add("copies", "");
    }
    let (setup, rules) = (writer.write("$s_setup"), writer.write("$s_rules"));
    indented(&format!(
        "// Generated from seed {seed}.
        GAME Secrets
        PLAYERS {players} {{
        score = 0  shown = null  SECRET mine = 0  SECRET other = 0  SECRET kept = null
        PROTECTED DECK hand  PROTECTED DECK bid
        }}
        GRID Sea 2 BY 2 {{ mark = 0  SECRET ship = 0 }}
        TOKEN Spy {{ SECRET rank = 0 }}
        CARD C {{ n = EACH 1 TO {ranks} }}
        PRIVATE DECK stock {{ {copies} C }}
        PUBLIC DECK pile
        SECRET code = 0  SECRET coin = 0
        pot = 0  turns = 0  scratch = 0  last = null
        DEFINE corner = Sea[2, 2]
        ACTION keep(value) {{ me.mine = value }}
        ACTION tell(value) {{ SAY \"m | {{value}}\" }}
        ACTION discard(card) {{ MOVE CARD card TO pile }}
        SETUP {{\n{setup}\n}}
        RULES {{\n{rules}\n}}"
    ))
}
