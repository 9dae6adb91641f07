//! The battle and the page's scenes, without a browser.

mod battle;
mod page;
