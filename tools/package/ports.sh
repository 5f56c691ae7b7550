# shellcheck shell=bash disable=SC2154
# The targets of tools/dev for other platforms and languages. tools/dev sources this file, and
# defines the functions and variables that it uses.

# A cross compiler must see these headers, and none of the others in /usr/include.
borrow_headers() {
    mkdir -p build/borrowed
    ln -s -f /usr/include/simde /usr/include/stb build/borrowed
}

# Debian has no jansson for MinGW, so this builds its source package. apt gets lists of its own
# here, which leaves the system's as they are.
build_windows_libraries() (
    local prefix=$root/build/windows-libraries
    [[ -f $prefix/libstb.a ]] && return
    rm -rf "$prefix"
    mkdir -p "$prefix/lists/partial"
    cd "$prefix" || exit
    # shellcheck disable=SC2016 # these are apt's fields
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
        sort -u >sources.list
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$prefix/sources.list" -o Dir::Cache="$prefix"
        -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$prefix/lists")
    "${apt[@]}" update
    "${apt[@]}" source jansson
    (cd jansson-*/ && autoreconf --install &&
        ./configure --host="$mingw" --prefix="$prefix" --disable-shared &&
        make -j "$jobs" -C src install) >jansson.log 2>&1 || { cat jansson.log && exit 1; }
    rm lib/libjansson.la # libtool would look for a DLL
    "$mingw-gcc" -O2 -x c -DSTB_IMAGE_WRITE_IMPLEMENTATION -c /usr/include/stb/stb_image_write.h \
        -o stb.o
    "$mingw-ar" rcs libstb.a stb.o
)

target_windows() {
    local mingw=x86_64-w64-mingw32 prefix=$root/build/windows-libraries out=build/windows/dist name
    need "${for_library[@]}" gcc-mingw-w64-x86-64 wine wine64
    build_default
    borrow_headers
    build_windows_libraries
    configure_in windows --host=$mingw PKG_CONFIG=false \
        CPPFLAGS="-isystem $root/build/borrowed" \
        JANSSON_CFLAGS="-I$prefix/include" JANSSON_LIBS="-L$prefix/lib -ljansson" \
        STB_CFLAGS="-I$root/build/borrowed/stb" STB_LIBS="-L$prefix -lstb"
    make_in windows
    mkdir -p $out
    cp build/windows/shoal.exe build/windows/.libs/libshoal.dll{,.a} $out
    for name in libgomp-1 libgcc_s_seh-1 libwinpthread-1; do
        cp "$($mingw-gcc -print-file-name=$name.dll)" $out
    done

    export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEPATH=$root/$out
    make_in windows tests/hashes/hashes.exe test_ldflags= # against the DLL
    wine build/windows/tests/hashes/.libs/hashes.exe
    expect_pond wine $out/shoal.exe run tests/ship/pond.json --steps 200 --out build/windows/pond.npy
    build/default/shoal run tests/ship/pond.json --steps 200 --out build/windows/linux.npy
    cmp build/windows/pond.npy build/windows/linux.npy
}

target_wasm() {
    need "${for_library[@]}" clang lld llvm wasi-libc libclang-rt-dev-wasm32 nodejs
    build_default
    borrow_headers
    local compiler=(clang --target=wasm32-wasi)
    build_hashes wasm --host=wasm32-wasi --disable-openmp CC="${compiler[*]}" \
        AR=llvm-ar RANLIB=llvm-ranlib CPPFLAGS="-isystem $root/build/borrowed" \
        LDFLAGS=-Wl,-z,stack-size=1048576,--stack-first
    "${compiler[@]}" -mexec-model=reactor -o build/wasm/shoal.wasm \
        -Wl,--whole-archive build/wasm/.libs/libshoal.a -Wl,--no-whole-archive \
        -Wl,--export-dynamic,--export=malloc,--export=free,--strip-all \
        -Wl,-z,stack-size=1048576,--stack-first
    node --no-warnings --experimental-wasi-unstable-preview1 tests/ship/wasi.mjs \
        build/wasm/tests/hashes/hashes
    expect_pond node tools/examples/pond.mjs build/wasm/shoal.wasm
}

target_csharp() {
    need mono-mcs mono-runtime
    build_default
    export LD_LIBRARY_PATH=$root/build/default/.libs
    mkdir -p build/csharp
    mcs -warnaserror -out:build/csharp/layout.exe tools/bindings/Shoal.cs tests/ship/Layout.cs
    mono build/csharp/layout.exe include/shoal/{core,sim,coast,surface}.h >build/csharp/layout.c
    cc -std=c11 -Werror -fsyntax-only -Iinclude build/csharp/layout.c
    echo "$(grep -c _Static_assert build/csharp/layout.c) sizes, offsets and values match C's"
    mcs -warnaserror -out:build/csharp/pond.exe tools/bindings/Shoal.cs tools/examples/Pond.cs
    expect_pond mono build/csharp/pond.exe
}

target_python() {
    need python3-numpy
    build_default
    expect_pond /usr/bin/python3 tools/examples/pond.py build/default/.libs/libshoal.so
}
