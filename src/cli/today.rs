//! `--today`, for every subcommand whose answer depends on the date.

use jiff::civil::Date;

#[derive(clap::Args)]
pub(super) struct Today {
    /// The date to judge by, instead of the clock's
    #[arg(id = "today", long, value_name = "YYYY-MM-DD", value_parser = parse)]
    pub date: Option<Date>,
}

fn parse(text: &str) -> Result<Date, &'static str> {
    Date::strptime("%Y-%m-%d", text).map_err(|_| "not a date such as 2026-01-31")
}
