//! Tracks what a block stands under: headings, lead-ins and parent bullets.

use super::Unit;
use crate::language::{Kind, Lead, Place, Setting, Tone};
use crate::rules::Term;

/// What one unit hands down to the blocks under it.
#[derive(Debug, Clone, Default)]
pub(super) struct Heritage {
    pub parent: Option<usize>,
    pub lead: Lead,
    pub tone: Tone,
    pub verb: Option<Term>,
}

impl Heritage {
    pub fn setting(&self, place: Place) -> Setting {
        Setting { place, lead: self.lead, tone: self.tone, verb: self.verb }
    }

    /// Without the force of "Never:", which reaches a list's entries but not remarks about them.
    pub fn without_force(&self) -> Self {
        let keeps = matches!(self.lead, Lead::Exception | Lead::Example | Lead::Superseded);
        Self { lead: if keeps { self.lead } else { Lead::None }, verb: None, ..self.clone() }
    }

    /// What `unit`, itself read under `self`, hands down.
    pub fn through(&self, index: usize, unit: &Unit) -> Self {
        let reading = &unit.reading;
        let is_title = unit.place == Place::Heading || reading.topic.len() <= 4;
        let titles = reading.kind != Kind::Instruction && is_title;
        let base = if titles { self.clone() } else { self.without_force() };
        let leads = titles || unit.place == Place::Heading || unit.introduces();
        let mut heritage = Self { parent: Some(index), ..base };
        if leads && reading.lead != Lead::None {
            heritage.lead = reading.lead;
            heritage.verb = reading.open_verb;
        }
        if is_title && reading.tone != Tone::Neutral {
            heritage.tone = reading.tone;
        }
        heritage
    }
}

/// Deeper than any heading.
pub(super) const BOLD_TITLE: usize = 7;

#[derive(Default)]
pub(super) struct Outline {
    /// Open sections, by heading level.
    sections: Vec<(usize, Heritage)>,
    /// A paragraph that introduces the next list, table or code block.
    lead_in: Option<Heritage>,
    /// Open list items, by depth.
    items: Vec<(usize, Heritage)>,
}

impl Outline {
    pub fn for_heading(&mut self, level: usize) -> Heritage {
        self.sections.retain(|&(open, _)| open < level);
        self.lead_in = None;
        self.items.clear();
        match self.sections.last() {
            // A title such as "Project overview" does not make every section a description.
            Some((1, title)) if title.tone == Tone::Describes => {
                Heritage { tone: Tone::Neutral, ..title.clone() }
            }
            open => open.map(|(_, heritage)| heritage.clone()).unwrap_or_default(),
        }
    }

    pub fn for_block(&mut self, place: Place, depth: usize) -> Heritage {
        let opens_item = matches!(place, Place::ListItem | Place::LinkEntry);
        while self.items.last().is_some_and(|&(open, _)| open + usize::from(opens_item) > depth) {
            self.items.pop();
        }
        let section = self.sections.last().map(|(_, heritage)| heritage);
        let item = self.items.last().map(|(_, heritage)| heritage);
        item.or(self.lead_in.as_ref()).or(section).cloned().unwrap_or_default()
    }

    pub fn open_section(&mut self, level: usize, heritage: Heritage) {
        self.sections.push((level, heritage));
    }

    pub fn open_item(&mut self, depth: usize, heritage: Heritage) {
        self.items.push((depth, heritage));
    }

    pub fn set_lead_in(&mut self, heritage: Option<Heritage>) {
        self.lead_in = heritage;
    }
}
