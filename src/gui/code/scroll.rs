//! The place in a list whose rows wrap, and so have no height until they are laid out.

use std::collections::BTreeMap;
use std::ops::Range;

/// Rows whose height is remembered. They are summed in every frame; past this they are measured anew.
const MOST_MEASURED_ROWS: usize = 1024;

/// Where to bring a row that is out of view.
#[derive(Clone, Copy)]
pub enum Reveal {
    /// To the nearer edge, as a key does.
    AtEdge(usize),
    /// Among its context.
    Inside(usize),
}

/// A list, and the room for it.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Viewport {
    pub count: usize,
    /// The height of a row that does not wrap, which stands in for those that were never in view.
    pub least_row: f32,
    pub width: f32,
    pub height: f32,
}

/// It holds on to the top row and not to an offset, so what is on show never jumps when other rows are measured.
#[derive(Clone, Default)]
pub struct Scroll {
    pub reveal: Option<Reveal>,
    /// How far the user has scrolled since the last frame.
    pub moved: f32,
    /// The scroll bar of the last frame, and the greatest offset that it had.
    pub bar_reach: Option<(egui::Id, f32)>,
    top: usize,
    /// The part of the top row that is above the view.
    hidden: f32,
    view: Viewport,
    in_view: Range<usize>,
    /// What measured rows have above the least height.
    extra: BTreeMap<usize, f32>,
}

impl Scroll {
    /// Where the room is about to change, a row that is in view stays so.
    pub fn hold_on_to(&mut self, row: usize, view: Viewport) {
        let is_resized = (view.width, view.height) != (self.view.width, self.view.height);
        if is_resized && self.in_view.contains(&row) {
            self.reveal.get_or_insert(Reveal::AtEdge(row));
        }
    }

    /// Finds the rows that are in view. `measure` is asked only for those, and for the few that are passed on the way.
    pub fn settle(&mut self, view: Viewport, mut measure: impl FnMut(usize) -> f32) -> Range<usize> {
        if view != self.view || self.extra.len() > MOST_MEASURED_ROWS {
            self.extra.clear();
            self.in_view = 0..0;
            self.view = view;
        }
        let Some(last) = view.count.checked_sub(1) else { return 0..0 };
        self.top = self.top.min(last);
        let moved = std::mem::take(&mut self.moved);
        if moved.abs() > view.height {
            self.jump(self.offset() + moved);
        } else {
            self.hidden += moved;
            self.pass_measured_rows();
        }
        self.find_top(&mut measure);
        if let Some(reveal) = self.reveal.take() {
            self.bring_into_view(reveal, &mut measure);
        }

        let (mut end, mut bottom) = (self.top, -self.hidden);
        while end <= last && bottom < view.height {
            bottom += self.height(end, &mut measure);
            end += 1;
        }
        if bottom < view.height {
            self.hidden -= view.height - bottom;
            self.find_top(&mut measure);
        }
        self.in_view = self.top..end;
        self.in_view.clone()
    }

    pub fn hidden(&self) -> f32 {
        self.hidden
    }

    /// For the scroll bar: how far down the view is, as far as that is known.
    pub fn offset(&self) -> f32 {
        self.above(self.top) + self.hidden
    }

    /// The same for the height of all rows.
    pub fn total(&self) -> f32 {
        self.above(self.view.count)
    }

    fn above(&self, row: usize) -> f32 {
        row as f32 * self.view.least_row + self.extra.range(..row).map(|(_, extra)| extra).sum::<f32>()
    }

    fn height(&mut self, row: usize, measure: &mut impl FnMut(usize) -> f32) -> f32 {
        let height = measure(row);
        if height > self.view.least_row {
            self.extra.insert(row, height - self.view.least_row);
        } else {
            self.extra.remove(&row);
        }
        height
    }

    fn jump(&mut self, offset: f32) {
        let least = self.view.least_row;
        // What is left of the offset once the measured rows above it count as low ones.
        let mut even = offset.max(0.0);
        for (row, extra) in &self.extra {
            even -= (even - *row as f32 * least).clamp(0.0, *extra);
        }
        self.top = ((even / least) as usize).min(self.view.count - 1);
        self.hidden = (offset - self.above(self.top)).max(0.0);
    }

    /// Moves `top` down through the rows that were in view in the last frame, without measuring them again.
    fn pass_measured_rows(&mut self) {
        while self.top + 1 < self.in_view.end {
            let height = self.view.least_row + self.extra.get(&self.top).unwrap_or(&0.0);
            if self.hidden < height {
                return;
            }
            self.hidden -= height;
            self.top += 1;
        }
    }

    /// Moves `top` until `hidden` lies within it.
    fn find_top(&mut self, measure: &mut impl FnMut(usize) -> f32) {
        while self.hidden < 0.0 && self.top > 0 {
            self.top -= 1;
            self.hidden += self.height(self.top, measure);
        }
        self.hidden = self.hidden.max(0.0);
        while self.top + 1 < self.view.count && self.hidden >= self.height(self.top, measure) {
            self.hidden -= self.height(self.top, measure);
            self.top += 1;
        }
    }

    fn bring_into_view(&mut self, reveal: Reveal, measure: &mut impl FnMut(usize) -> f32) {
        let (Reveal::AtEdge(row) | Reveal::Inside(row)) = reveal;
        if row >= self.view.count {
            return;
        }
        let spare = (self.view.height - self.height(row, measure)).max(0.0);
        let (mut next, mut above) = (self.top, -self.hidden);
        while next < row && above <= spare {
            above += self.height(next, measure);
            next += 1;
        }
        if next == row && (0.0..=spare).contains(&above) {
            return;
        }
        self.hidden = match reveal {
            Reveal::AtEdge(_) if row <= self.top => 0.0,
            Reveal::AtEdge(_) => -spare,
            Reveal::Inside(_) => -(spare / 2.0).round(),
        };
        self.top = row;
        self.find_top(measure);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Viewport = Viewport { count: 100_000, least_row: 20.0, width: 400.0, height: 200.0 };

    /// Every third row wraps twice.
    fn height(row: usize) -> f32 {
        if row.is_multiple_of(3) { 60.0 } else { 20.0 }
    }

    /// The true distance from the top of the list to that of the view.
    fn distance(scroll: &Scroll) -> f32 {
        (0..scroll.top).map(height).sum::<f32>() + scroll.hidden
    }

    #[test]
    fn the_wheel_moves_by_its_own_distance_also_into_rows_that_were_never_measured() {
        let mut scroll = Scroll { reveal: Some(Reveal::Inside(900)), ..Scroll::default() };
        assert!(scroll.settle(VIEW, height).contains(&900));
        for step in [-35.0, -150.0, -150.0, 7.0, 190.0] {
            let before = distance(&scroll);
            scroll.moved = step;
            scroll.settle(VIEW, height);
            assert_eq!(distance(&scroll), before + step);
        }
    }

    #[test]
    fn the_end_is_reached_with_a_few_rows_measured_and_leaves_no_gap() {
        let (mut scroll, mut measured) = (Scroll::default(), std::collections::BTreeSet::new());
        scroll.settle(VIEW, height);
        scroll.moved = scroll.total();
        let rows = scroll.settle(VIEW, |row| {
            measured.insert(row);
            height(row)
        });
        assert_eq!(rows.end, VIEW.count);
        assert_eq!(rows.map(height).sum::<f32>() - scroll.hidden(), VIEW.height);
        assert!(measured.len() < 20, "{measured:?}");
    }

    #[test]
    fn rows_that_leave_the_view_are_not_measured_again() {
        let (mut scroll, mut measured) = (Scroll::default(), std::collections::BTreeSet::new());
        scroll.settle(VIEW, height);
        scroll.moved = 170.0;
        let rows = scroll.settle(VIEW, |row| {
            measured.insert(row);
            height(row)
        });
        assert_eq!(distance(&scroll), 170.0);
        assert_eq!(measured, rows.collect());
    }

    #[test]
    fn a_row_in_view_stays_where_it_is() {
        let mut scroll = Scroll { reveal: Some(Reveal::Inside(4)), ..Scroll::default() };
        assert_eq!(scroll.settle(VIEW, height).start, 0);
        scroll.reveal = Some(Reveal::AtEdge(6));
        scroll.settle(VIEW, height);
        assert_eq!(distance(&scroll), 60.0);
    }
}
