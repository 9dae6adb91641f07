//! GDAL's XML.

use alloc::format;
use alloc::string::String;

use roxmltree::Document;

/// The parser recurses, so what is far deeper than any real file is refused before it is parsed.
const MAX_DEPTH: isize = 64;

pub(super) fn parse(text: &str) -> Result<Document<'_>, String> {
    let mut depth = 0;
    for tag in text.split('<').skip(1) {
        let name = tag.split('>').next().unwrap_or_default();
        depth += isize::from(!name.starts_with(['/', '?', '!']) && !name.ends_with('/'));
        depth -= isize::from(name.starts_with('/'));
        if depth > MAX_DEPTH {
            return Err(format!("its XML is nested more than {MAX_DEPTH} deep"));
        }
    }
    Document::parse(text).map_err(|error| format!("its XML is damaged: {:?}", format!("{error}")))
}
