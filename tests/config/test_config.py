import pytest

from launchlint.config.errors import UsageError
from launchlint.config.options import CallModel
from launchlint.config.settings import Config, Configs, profile_name, read_config
from launchlint.facts.profile import PROFILES


def rule_names():
    return ["grid-overrun", "grid-underrun", "size-mismatch"]


EVERY_KEY = """\
# für alle
select = ["grid-overrun", "size-mismatch"]
ignore = ["size-mismatch"]
exclude = ["vendor/"]
fail-on = "error"
notes = true
strict = true
report-unused-ignores = true
baseline = "base.json"
include-paths = ["../include"]
defines = ["N=4", "FAST"]
compile-commands = "build"
arch = "sm_75"
limits = { parameter-bytes = 4096 }
per-file-ignores = { "tests/**" = ["grid-overrun"] }
severities = { grid-overrun = "warning" }
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("launchlint.toml", ""),
        ("launchlint.toml", "[tool.launchlint]\n"),
        ("pyproject.toml", "[project]\nname = 'x'\n[tool.launchlint]\n"),
    ],
)
def test_every_key_however_the_file_was_saved(write, tmp_path, name, heading, encoding):
    path = write(f"sub/{name}", (heading + EVERY_KEY).replace("\n", "\r\n").encode(encoding))
    assert read_config(path, rule_names) == Config(
        folder=str(tmp_path / "sub"),
        select=("grid-overrun", "size-mismatch"),
        ignore=("size-mismatch",),
        per_file_ignores=(("tests/**", ("grid-overrun",)),),
        severities=(("grid-overrun", "warning"),),
        exclude=("vendor/",),
        fail_on="error",
        notes=True,
        strict=True,
        report_unused_ignores=True,
        baseline=str(tmp_path / "sub/base.json"),
        include_paths=(str(tmp_path / "include"),),
        defines=("N=4", "FAST"),
        compile_commands=str(tmp_path / "sub/build"),
        arch="sm_75",
        limits=(("parameter_bytes", 4096),),
    )


ALLOCATOR = (
    '[[models]]\nprototype = "void *pool_alloc(size_t n)"\nkind = "allocate"\nbytes = "n * 4"\n'
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# selct\nselct = []", ":2: unknown key `selct`; did you mean `select`?"),
        ("fail_on = 'error'", ":1: unknown key `fail_on`; did you mean `fail-on`?"),
        (
            'select = [\n"grid-overrun",\n"grid-overun"]',
            ":3: unknown rule `grid-overun`; did you mean `grid-overrun`?",
        ),
        ("[severities]\nsize-mismach = 'note'", ":2: unknown rule `size-mismach`; did you mean"),
        ("[severities]\nsize-mismatch = 'warn'", ":2: unknown severity `warn`; did you mean"),
        ("[per-file-ignores]\n'*.cu' = ['x']", ":2: unknown rule `x`; choose from grid-overrun,"),
        ("\nselect = 'grid-overrun'", ":2: `select` must be a list of strings"),
        ("strict = 1", ":1: `strict` must be true or false"),
        ("severities = []", ":1: `severities` must be a table"),
        ("arch = 75", ":1: `arch` must be a string"),
        ("arch = 'sm_35'", ":1: unknown architecture `sm_35`; choose from default, sm_50,"),
        ("[limits]\nthreads = 0", ":2: `threads` must be a positive integer"),
        ("defines = ['-DN']", ":1: `-DN` is not a macro definition"),
        ("exclude = ['!']", ":1: not a valid gitignore pattern: !"),
        ("plugins = ['rules']", ":1: config cannot name plugins, as they run code"),
        ("\nselect = [", ":2: not valid TOML"),
        (b"\x7fELF\x02\xff", ":1: not valid TOML"),
        ("[models]", ":1: `models` must be a list of tables"),
        ("[[models]]\nbytes = 'n'", ":1: a model needs `kind`"),
        (ALLOCATOR + "[[models]]\nkind = 'free'", ":5: a model of kind `free` needs `prototype`"),
        (ALLOCATOR.replace("bytes", "byte"), ":4: unknown key `byte`; did you mean `bytes`?"),
        (ALLOCATOR + "space = 'devise'", ":5: unknown space `devise`; did you mean `device`?"),
        (ALLOCATOR + ALLOCATOR.replace("size_t n)", "size_t n"), ":5: malformed model: "),
        (ALLOCATOR.replace("n * 4", "n *"), ":1: malformed model: "),
    ],
)
def test_a_mistake_is_named_with_its_line(write, text, expected):
    with pytest.raises(UsageError) as caught:
        read_config(write("launchlint.toml", text), rule_names)
    assert str(caught.value).startswith(f"launchlint.toml{expected}")


def test_a_line_in_pyproject_is_looked_for_in_our_table(write):
    text = "[tool.ruff]\nselect = ['E']\n[tool.launchlint]\nselect = ['E']\n"
    with pytest.raises(UsageError, match=r"^pyproject.toml:4: unknown rule `E`"):
        read_config(write("pyproject.toml", text), rule_names)


def test_a_model(write):
    config = read_config(write("launchlint.toml", ALLOCATOR + "space = 'managed'"), rule_names)
    assert config.models == (
        CallModel("void *pool_alloc(size_t n)", "allocate", (("bytes", "n * 4"),), "managed"),
    )


def test_rules_are_not_loaded_unless_one_is_named(write):
    assert read_config(write("launchlint.toml", "strict = true"), pytest.fail).strict


def test_the_nearest_config_wins_whole(write):
    write("launchlint.toml", "strict = true")
    write("pyproject.toml", "[tool.launchlint]\nnotes = true")
    write("a/pyproject.toml", "[tool.launchlint]\nnotes = true")
    write("b/pyproject.toml", "[tool.other\nbroken")
    write("clone/.git/HEAD", "")
    configs = Configs(None, rule_names)
    found = [configs.of_file(write(f"{folder}/x/k.cu", "")) for folder in ("a", "b", "clone")]
    assert [(each.strict, each.notes) for each in found] == [
        (False, True),
        (True, False),
        (False, False),
    ]


def test_a_named_config_governs_every_file(write):
    write("launchlint.toml", "not even toml")
    configs = Configs(write("ci/lint.toml", "notes = true\nexclude = ['gen/', '/a']"), rule_names)
    assert configs.of_file(write("k.cu", "")).notes
    assert configs.exclusion(write("src/gen/k.cu", ""))
    assert not configs.exclusion(write("a/k.cu", ""))


@pytest.mark.parametrize(
    ("name", "excluded"),
    [
        ("k.cu", False),
        ("deep/k.gen.cu", True),
        ("top.cu", True),
        ("deep/top.cu", False),
        ("vendor/lib/k.cu", True),
        ("own/k.gen.cu", False),
        ("own/old/k.cu", True),
        ("old/k.cu", False),
    ],
)
def test_exclusion_follows_the_nearest_config(write, tmp_path, name, excluded):
    write("launchlint.toml", f"exclude = ['*.gen.cu', 'vendor', './top.cu', '{tmp_path.name}']")
    write("vendor/launchlint.toml", "not even toml")
    write("own/launchlint.toml", "exclude = ['old/']")
    assert bool(Configs(None, rule_names).exclusion(write(name, ""))) is excluded


@pytest.mark.parametrize("spelling", ["sm_90", "sm_90a", "compute_90", "90", "9.0", "SM90"])
def test_spellings_of_an_architecture(spelling):
    assert profile_name(spelling) == "sm_90"


@pytest.mark.parametrize(
    ("name", "opt_in", "parameter_bytes", "cuda_arch"),
    [
        ("sm_50", 49152, 4096, 500),
        ("sm_61", 49152, 4096, 610),
        ("sm_70", 98304, 32764, 700),
        ("sm_75", 65536, 32764, 750),
        ("sm_80", 166912, 32764, 800),
        ("sm_89", 101376, 32764, 890),
        ("sm_90", 232448, 32764, 900),
        ("sm_100", 232448, 32764, 1000),
        ("sm_120", 101376, 32764, 1200),
    ],
)
def test_profiles(name, opt_in, parameter_bytes, cuda_arch):
    assert PROFILES[name].memory <= PROFILES["default"].memory
    assert PROFILES[name]._replace(memory=0) == PROFILES["default"]._replace(
        memory=0,
        name=name,
        shared_opt_in=opt_in,
        parameter_bytes=parameter_bytes,
        cuda_arch=cuda_arch,
    )
