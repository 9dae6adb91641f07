//! The elevation sidecar, as people save it.

use underfoot_tilemap_z::{MapFileError, TileMap};

use crate::support::*;

#[track_caller]
fn reads_as(bytes: impl AsRef<[u8]>, clean: &str) {
    let mut map = raised([2000, 16], "0 0 99");
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    map.read_elevation(bytes)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(map.write_elevation(), clean, "{text:?}");
}

/// The message for a bad third line, which must be named and quoted and must change nothing.
#[track_caller]
fn refusal(line: &str) -> String {
    let mut map = raised([16, 8], "0 0 99");
    let before = map.clone();
    let message = map
        .read_elevation(format!("4 4 4\r\n\r{line}\n5 5 5\n"))
        .expect_err(line)
        .to_string();
    assert!(
        message.starts_with("elevation line 3: ") && message.contains(&format!("`{line}`")),
        "{message}"
    );
    assert_eq!((&map, map.revision()), (&before, before.revision()));
    message
}

const CLEAN: &str = "1 2 5\n3 4 -7\n";

#[test]
fn writing_is_sorted_plain_and_empty_for_a_flat_map() {
    reads_as(
        "40 1 -1\n1 9 2\n0 1 3\n1999 0 255\n",
        "1999 0 255\n0 1 3\n40 1 -1\n1 9 2\n",
    );
    for empty in ["", "\n", "x y z\n", "# none\n", "\u{FEFF}"] {
        reads_as(empty, "");
    }
    assert_eq!(TileMap::new([99, 99]).unwrap().write_elevation(), "");
}

#[test]
fn any_line_ending_and_encoding_is_read() {
    for text in [
        "1 2 5\r\n3 4 -7\r\n",
        "1 2 5\r3 4 -7\r",
        "1 2 5\n3 4 -7",
        "\n \n1 2 5\n\n\t\n3 4 -7\n\n\u{1A}",
        ",,\n1,2,5\n;;\n , ,\n\"\",\"\",\"\"\n3,4,-7\n",
        "\u{FEFF}1 2 5\n\u{FEFF}3 4 -7\n",
    ] {
        reads_as(text, CLEAN);
    }
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        reads_as(
            "\u{FEFF}1\t2\t5\r\n3\t4\t\u{2212}7\r\n"
                .encode_utf16()
                .flat_map(order)
                .collect::<Vec<_>>(),
            CLEAN,
        );
    }
    reads_as(b"# H\xF6he\n1\xA02\xA05\n3 4 -7", CLEAN);
}

#[test]
fn any_separator_and_quoting_is_read() {
    for line in [
        "1\t2\t5",
        "  1   2 \t 5  ",
        "1\u{A0}2\u{202F}5",
        "1,2,5",
        "1 , 2 ,5",
        "1;2;5",
        "1; 2 ;\t5",
        "\"1\",\"2\",\" 5\"",
        "\"1\" \"2\" '5'",
    ] {
        reads_as(format!("{line}\n3;4;-7"), CLEAN);
    }
}

#[test]
fn comments_titles_and_headers_are_read() {
    for text in [
        "# hills\n1 2 5 # a\n// b, c; d\n3 4 -7// e\n\"# quoted, by a spreadsheet\",,\n",
        "x y z\n1 2 5\n3 4 -7",
        "X,Y,Z\n1,2,5\nX,Y,Z\n3,4,-7",
        "y,x,z\n2,1,5\n4,3,-7",
        "\"z\";\"x\";\"y\"\n5;1;2\n-7;3;4",
        "Heights of level 2,,\n,,\nBy \"me\", 2024\nrow,col,height\n2,1,5\n4,3,-7",
        "sep=;\n1;2;5\n3;4;-7",
    ] {
        reads_as(text, CLEAN);
    }
}

#[test]
fn words_that_could_be_a_mistyped_row_are_no_title() {
    for text in [
        "2024 survey\nx y z\n1 2 5",
        "l 2 5\n3 4 -7",
        "hills",
        ",2,5\nx,y,z\n",
        "x y y\n1 2 5",
        "x y z z\n1 2 5 5",
    ] {
        let error = TileMap::new([9, 9])
            .unwrap()
            .read_elevation(text)
            .unwrap_err();
        assert!(
            matches!(error, MapFileError::Line { line: 1, .. }),
            "{text}: {error}"
        );
    }
    assert!(refusal("total 9").contains("expected 3 fields"));
}

#[test]
fn any_exact_spelling_of_a_number_is_read() {
    for five in [
        "+5",
        "005",
        "5.0",
        "5.",
        "5.000",
        "5.000e+00",
        "0.5E1",
        "500e-2",
        "5.00000000000000000000000",
        "000000000000000000000005",
    ] {
        reads_as(format!("1 2 {five}\n3 4 \u{2212}007"), CLEAN);
    }
    reads_as("1,0;2.0;\"5,0\"\n3;4;-7.000e+00\n0.000;0;-0\n", CLEAN);
    reads_as("1e3 0e99999999999999999999 2e2", "1000 0 200\n");
}

#[test]
fn zeros_and_repeats_are_read() {
    reads_as("1 2 0", "");
    reads_as("1 2 5\n3 4 -7\n1 2 5.0\n", CLEAN);
}

#[test]
fn two_heights_for_a_cell_name_both_lines() {
    for line in ["4 4 3", "4,4,0"] {
        assert!(refusal(line).ends_with("than line 1: `4 4 4`"));
    }
}

#[test]
fn nothing_is_rounded_or_guessed() {
    for (line, reason) in [
        ("1 2 5.5", "z is not a whole number"),
        ("1 2 5.00000000000000000001", "z is not a whole number"),
        ("1 2 5e-99999999999999999999", "z is not a whole number"),
        ("1;2;5,5", "z is not a whole number"),
        ("1 2 NaN", "z is not a number"),
        ("inf 2 3", "x is not a number"),
        ("1 2 0x10", "z is not a number"),
        ("1 2 --5", "z is not a number"),
        ("1 2 5e", "z is not a number"),
        ("1 2 .", "z is not a number"),
        ("1 2 \"5", "z is not a number"),
        ("1,2,\"1,000\"", "z is not a number"),
        ("1.000;2;3", "x is ambiguous"),
        ("#REF!,2,3", "a spreadsheet's error"),
        ("1,,3", "y is empty"),
        ("1;2;", "z is empty"),
        ("1 2", "found 2"),
        ("1,2 3", "found 2"),
        ("1,2;3", "found 2"),
        ("1 2 3 4", "found 4"),
        ("1,2,3,", "found 4"),
    ] {
        assert!(refusal(line).contains(reason), "{}", refusal(line));
    }
}

#[test]
fn nothing_wraps() {
    for height in [
        "-226",
        "256",
        "65536",
        "4294967296",
        "18446744073709551616",
        "-99999999999999999999",
        "1e400",
    ] {
        assert!(
            refusal(&format!("1 2 {height}")).contains("z is outside the valid range -225 to 255")
        );
    }
    for line in ["16 2 3", "-1 2 3", "65537 2 3"] {
        assert!(refusal(line).contains("x is outside the valid range 0 to 15"));
    }
    assert!(refusal("1 8 3").contains("y is outside the valid range 0 to 7"));
}

#[test]
fn further_columns_that_the_header_names_are_passed_over() {
    for text in [
        "x,y,z,note\n1,2,5,step\n3,4,-7,\"pit, deep\"",
        "note,z,y,x\nstep; low,5,2,1\n,-7,4,3\n# done",
        "x;note;y;z\n1;room #3;2;5,0\n3;http://a;4;-7",
        "x,y,z,note,by\n1,2,5\n3,4,-7,pit # deep",
        "x,y,z,note\n1,2,5,\"two\n9,9,9,lines\"\n3,4,-7,5\" pipe",
        "x y id z\n1 2 88 5\n3 4 99 -7",
        "note\tx\ty\tz\nold tower\t1\t2\t5\n\t3\t4\t-7",
        ",x,y,z,height\n0,1,2,5,20\n1,3,4,-7,20",
        "x,y,z,\n1,2,5,\n3,4,-7,",
    ] {
        reads_as(text, CLEAN);
    }
    for (text, reason) in [
        ("x y z w\n1 2 5", "expected 4 fields"),
        ("x,y,z,note\n1,2,5,5,step", "but found 5"),
        ("x,y,z,note\n1,2,5,\"open\n3,4,-7,pit", "never closed"),
        ("x,y,note,z\n1,2,5", "but found 3"),
        ("colour,x,y,z\n#f00,1,2,5", "could be a comment or a row"),
    ] {
        let message = TileMap::new([9, 9])
            .unwrap()
            .read_elevation(text)
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with("elevation line 2") && message.contains(reason),
            "{message}"
        );
    }
}

#[test]
fn a_byte_that_is_not_utf_8_never_changes_a_number() {
    for line in [
        b"1 2 \x965".as_slice(),
        b"1 2 5\xBD",
        b"1 2\xBD 5",
        b"1,2,1\xA0000",
    ] {
        assert!(
            TileMap::new([9, 9]).unwrap().read_elevation(line).is_err(),
            "{line:?}"
        );
    }
}
