//! The version of a library or a platform, against the manifests and lock files that have it.

use std::cmp::Ordering;

use super::number::{compare, leading, oldest, series};
use super::stated::Stated;
use crate::lints::truth::{Outcome, ProjectContext, Site, Truth};
use crate::project::tree::{parts, upwards};
use crate::project::{Dependency, Package};
use crate::rules::ecosystems::ECOSYSTEMS;
use crate::rules::truth::List;

/// A whole number that is further than this from the real version is taken for a count.
const MAX_DISTANCE: u64 = 8;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase())
}

/// `None` if the project depends on nothing of that name.
pub(super) fn judge(context: &ProjectContext, site: &Site, stated: &Stated) -> Option<Outcome> {
    let packages = site.tree.packages();
    let is_above = |it: &Package| upwards(site.folder()).any(|folder| folder == it.folder());
    let is_below = |it: &Package| {
        let rest = it
            .path
            .strip_prefix(site.home())
            .filter(|it| site.home().is_empty() || it.starts_with('/'));
        rest.is_some_and(|it| !parts(it).any(|it| context.rules.list(List::SampleFolders).has(it)))
    };
    let near = || packages.all.iter().filter(|it| is_above(it) || is_below(it));
    let listing = |name: &&str| {
        let key: String = letters(name).collect();
        let aliases = ECOSYSTEMS.products.get(&key).into_iter().flat_map(|it| it.iter());
        let spellings: Vec<_> = aliases.chain([key.as_str(), key.trim_end_matches("js")]).collect();
        let is_it =
            |it: &Dependency| spellings.iter().any(|name| letters(name).eq(letters(&it.name)));
        let found =
            near().flat_map(|package| package.dependencies.iter().map(move |it| (package, it)));
        let found: Vec<_> = found.filter(|it| is_it(it.1)).collect();
        (!found.is_empty()).then(|| (name.to_string(), found))
    };
    let fault = || near().find_map(|it| it.fault.clone()).or_else(|| packages.limit.clone());
    let Some((name, found)) = stated.names.iter().find_map(listing) else {
        let is_plainly_one = stated.is_listed && stated.name().starts_with(char::is_uppercase);
        return fault().filter(|_| is_plainly_one).map(Outcome::unfinished);
    };
    // With several packages, any may be the one that is meant.
    let outcomes = found.iter().filter_map(|(package, it)| weigh(site, stated, &name, package, it));
    let best = outcomes.min_by_key(|it| it.truth)?;
    Some(match best.truth {
        Truth::Contradicted if site.is_template => {
            Outcome::unknown("this file is a template for another project")
        }
        Truth::Contradicted => fault().map_or(best, Outcome::unfinished),
        _ => best,
    })
}

fn weigh(
    site: &Site,
    stated: &Stated,
    name: &str,
    package: &Package,
    dependency: &Dependency,
) -> Option<Outcome> {
    let (path, requirement) = (&package.path, dependency.requirement.as_str());
    // "Pydantic 2.0" names a generation.
    let said = stated
        .version
        .strip_suffix(".0")
        .filter(|it| !it.contains('.') && *it != "0")
        .unwrap_or(stated.version);
    let least = oldest(requirement).filter(|_| !requirement.contains('|'));
    let is_open = requirement.starts_with('>');
    let is_pin = dependency.is_runtime && !requirement.starts_with(['^', '~', '>']);
    let required = format!("{path} {}", if is_pin { "sets" } else { "requires" });
    let denied = |source: &str, live: &str| {
        let major = |it: &str| leading(it, 1).parse::<u64>().unwrap_or(0);
        // A count, or the version of what a young package binds: OpenSSL 3.0 and `openssl` 0.10.
        let is_other = !dependency.is_runtime
            && (major(live) == 0 && major(said) > 0
                || stated.may_be_count && major(said).abs_diff(major(live)) > MAX_DISTANCE);
        // A newer version that is only mentioned is likelier news than a claim.
        let is_news = compare(said, live).is_gt() && !stated.is_listed;
        // A library's next series may drop a feature.
        let is_kept = dependency.is_runtime || stated.is_minimum || series(said) == series(live);
        let feature = stated.as_feature_of(live).filter(|_| is_kept);
        (!is_other && !is_news)
            .then(|| feature.unwrap_or_else(|| stated.contradicted(name, source, live)))
    };
    let agrees = || Some(Outcome::confirmed(format!("{required} {requirement}")));
    match least.map(|it| (compare(said, it), it)) {
        Some((Ordering::Less, _))
            if stated.is_minimum && !stated.is_required && !dependency.is_runtime =>
        {
            return agrees();
        }
        Some((Ordering::Less, least)) => return denied(&required, least),
        Some((Ordering::Equal, _)) => return agrees(),
        _ => {}
    }
    // A lock file may hold other versions too, for the sake of other packages.
    let is_allowed = |it: &String| {
        least.is_none_or(|least| {
            compare(it, least).is_ge() && (is_open || series(it) == series(least))
        })
    };
    let (lock, mut versions) = site.tree.locked(package, &dependency.name).unwrap_or_default();
    versions.retain(is_allowed);
    let is_met =
        |it: &&String| compare(said, it).is_eq() || stated.is_minimum && compare(said, it).is_lt();
    if let Some(live) = versions.iter().find(is_met) {
        return Some(Outcome::confirmed(format!("{lock} has {live}")));
    }
    let is_exact = is_pin || requirement.starts_with('=');
    match (versions.first(), least) {
        (Some(live), _) => denied(&format!("{lock} has"), live),
        (None, Some(least)) if is_exact || !is_open && compare(series(said), least).is_ne() => {
            denied(&required, least)
        }
        _ => Some(Outcome::unknown(format!(
            "{path} may allow it, and no lock file says which is in use"
        ))),
    }
}
