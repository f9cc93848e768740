//! Each command's label and shortcut, so that buttons, the menu, the keyboard and the help cannot disagree.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Open,
    Paste,
    Connect,
    Reload,
    SaveAs,
    Save,
    Close,
    Export,
    FindError,
    ChooseTargets,
    Overview,
    Inspect,
    Compare,
    FilterTools,
    NextTool,
    PreviousTool,
    NextTarget,
    PreviousTarget,
    PreviousChange,
    NextChange,
    Find,
    Edit,
    TryCall,
    CopyDeclaration,
    Shortcuts,
    Quit,
}

const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut with Shift comes before the same one without, which would match it too.
pub const COMMANDS: [(Command, &str, Modifiers, Key); 26] = [
    (Command::Open, "Open", COMMAND, Key::O),
    (Command::Paste, "Paste", COMMAND, Key::V),
    (Command::Connect, "Connect", COMMAND, Key::K),
    (Command::Reload, "Reload", COMMAND, Key::R),
    (Command::SaveAs, "Save as…", COMMAND_SHIFT, Key::S),
    (Command::Save, "Save", COMMAND, Key::S),
    (Command::Close, "Close the tools", COMMAND, Key::W),
    (Command::Export, "Export…", COMMAND, Key::E),
    (Command::FindError, "Find an error", COMMAND, Key::L),
    (Command::ChooseTargets, "Providers…", COMMAND, Key::Comma),
    (Command::Overview, "Overview", COMMAND, Key::Num1),
    (Command::Inspect, "Inspect", COMMAND, Key::Num2),
    (Command::Compare, "Compare", COMMAND, Key::Num3),
    (Command::FilterTools, "Filter tools", COMMAND, Key::P),
    (Command::NextTool, "Next tool", Modifiers::ALT, Key::ArrowDown),
    (Command::PreviousTool, "Previous tool", Modifiers::ALT, Key::ArrowUp),
    (Command::NextTarget, "Next target", COMMAND, Key::CloseBracket),
    (Command::PreviousTarget, "Previous target", COMMAND, Key::OpenBracket),
    (Command::PreviousChange, "Previous change", Modifiers::SHIFT, Key::F7),
    (Command::NextChange, "Next change", Modifiers::NONE, Key::F7),
    (Command::Find, "Find in the panes", COMMAND, Key::F),
    (Command::Edit, "Edit the schema", Modifiers::NONE, Key::F2),
    (Command::TryCall, "Try a call", COMMAND, Key::T),
    (Command::CopyDeclaration, "Copy the declaration", COMMAND, Key::D),
    (Command::Shortcuts, "Keyboard shortcuts", Modifiers::NONE, Key::F1),
    (Command::Quit, "Quit", COMMAND, Key::Q),
];

impl Command {
    pub fn label(self) -> &'static str {
        COMMANDS[self as usize].1
    }

    pub fn shortcut(self) -> KeyboardShortcut {
        KeyboardShortcut::new(COMMANDS[self as usize].2, COMMANDS[self as usize].3)
    }

    pub fn hint(self, context: &egui::Context) -> String {
        format!("{} ({})", self.label().trim_end_matches('…'), context.format_shortcut(&self.shortcut()))
    }

    /// Takes the key press, if there was one. A paste arrives as an event of its own.
    pub fn is_pressed(self, context: &egui::Context) -> bool {
        self != Self::Paste && context.input_mut(|input| input.consume_shortcut(&self.shortcut()))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(super::COMMANDS.iter().enumerate().all(|(position, entry)| entry.0 as usize == position));
    }
}
