use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use expect_test::expect;
use wavec_preprocess::{Cache, File, FileSystem, Options, preprocess};
use wavec_source::{Diagnostics, Language, SourceFile};

use crate::{Job, describe, glsl, hlsl, words};

#[test]
fn search_order() {
    let project = |job: Job| {
        job.file("src/sub/a.h", "#include \"b.h\"")
            .file("src/b.h", "beside_main")
            .file("lib/b.h", "in_lib")
            .file("other/b.h", "in_other")
            .flag("-Ilib")
            .flag("-Iother")
    };
    let text = "#include \"sub\\a.h\"\n#include \"b.h\"\n#include <b.h>";
    project(hlsl(text)).gives(expect![[r#"
        beside_main
        beside_main
        in_lib"#]]);
    project(glsl(text)).gives(expect![[r#"
        in_lib
        beside_main
        in_lib"#]]);
}

#[test]
fn names_from_macros() {
    hlsl(
        "#define S(x) #x
        #define ANGLED <my lib/a-1.h>
        #include S(b.h)
        #include ANGLED
        #if __has_include(\"b.h\") && __has_include(ANGLED) && !__has_include(<b.h>)
        found
        #endif",
    )
    .file("src/b.h", "b")
    .file("lib/my lib/a-1.h", "a")
    .flag("-Ilib")
    .gives(expect![[r#"
        b
        a
        found"#]]);
}

#[test]
fn once_and_guards() {
    let names = ["once", "../src/once", "guard", "guard", "half", "half"];
    let job = hlsl(names.map(|name| format!("#include \"{name}.h\"\n")).concat())
        .file("src/once.h", "\u{feff}#pragma once\nonce")
        .file("src/guard.h", "#ifndef G\n#define G\nguard\n#endif")
        .file("src/half.h", "#ifndef H\n#define H\nfirst\n#else\nsecond\n#endif");
    let (output, _) = job.run();
    assert_eq!(words(&output), ["once", "guard", "first", "second"]);
    let files: Vec<_> = output.files.iter().map(|file| file.path().to_string_lossy()).collect();
    expect![[r#"
        src/main src/once.h src/../src/once.h src/guard.h src/half.h"#]]
    .assert_eq(&files.join(" "));
}

#[test]
fn a_missing_file_stops_the_job() {
    let job = glsl("a\n#include \"gone.h\"\nb");
    job.gives(expect![[r#"
        a
        src/main:2:10: Error: can't find `gone.h`"#]]);
    assert!(!job.run().0.complete);
}

#[derive(Default)]
struct Counting(AtomicUsize);

impl FileSystem for Counting {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.fetch_add(1, Ordering::Relaxed);
        match path.to_str() {
            Some("a.h") => Ok(b"a".into()),
            Some("locked.h") => Err(io::ErrorKind::PermissionDenied.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

#[test]
fn jobs_on_other_threads_ask_for_no_path_again() {
    let (files, cache) = (Counting::default(), Cache::default());
    let text = "#include \"a.h\"\n#if __has_include(\"b.h\")\n#endif\n#include \"locked.h\"";
    let main = File::new(SourceFile::new("main", text));
    let job = || {
        let mut diagnostics = Diagnostics::default();
        let options = Options::new(Language::Hlsl, &files, &cache);
        describe(&preprocess(&main, &options, &mut diagnostics), &diagnostics)
    };
    let first = job();
    expect![[r#"
        main:4:10: Error: can't read `locked.h`: permission denied"#]]
    .assert_eq(first.trim_end());
    assert_eq!(std::thread::scope(|scope| scope.spawn(job).join().unwrap()), first);
    assert_eq!(files.0.into_inner(), 3);
}
