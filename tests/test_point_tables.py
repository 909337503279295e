"""Point tables as people save them, and the tables that come back."""
import gzip
import io
import subprocess

import grids
import numpy as np
import pytest

POINTS = np.array([[1.5, 2.25, -0.125], [3, 0.001, 2]])

SAVED_AS = {
    "plain": "1.5,2.25,-0.125\n3,0.001,2\n",
    "header": "x,y,z\n1.5,2.25,-0.125\n3,0.001,2",
    "windows": "\ufeffX,Y,Z\r\n1.5,2.25,-0.125\r\n3,0.001,2\r\n",
    "old mac": "x,y,z\r1.5,2.25,-0.125\r3,0.001,2\r",
    "spaces after commas": "x , y , z \n1.5, 2.25, -0.125\n3, 0.001, 2\n",
    "tabs": "x\ty\tz\n1.5\t2.25\t-0.125\n3\t0.001\t2\n",
    "aligned tabs": "1.5\t2.25\t-0.125\n3\t\t0.001\t\t2\n",
    "tabs with an empty cell": "id\tnote\tx\ty\tz\n1\t\t1.5\t2.25\t-0.125\n2\tion 7\t3\t0.001\t2\n",
    "fortran": "  0.15D+01  2.25d0 -1.25D-01\n   3.  .001  +2\n",
    "semicolons": "x;y;z\n1,5;2,25;-0,125\n3;0,001;2\n",
    "semicolons with no header": "1,5;2,25;-0,125\n3;1,0E-3;2\n",
    "semicolons with points": "1.5;2.25;-0.125\n3;0.001;2\n",
    "tabs with decimal commas": "1,5\t2,25\t-0,125\n3\t0,001\t2\n",
    "spaces with decimal commas": "1,5 2,25 -0,125\n3 0,001 2\n",
    "quoted decimal commas": '"x","y","z"\n"1,5","2,25","-0,125"\n"3","0,001","2"\n',
    "typeset minus": "1.5,2.25,\u22120.125\n3,0.001,2\n",
    "any order, with extras": 'Z,label,x,id,Y\n-0.125,"a, ""b""",1.5,1,2.25\n2,#2,3,2,0.001\n',
    "pandas index": ",x,y,z\n0,1.5,2.25,-0.125\n1,3,0.001,2\n",
    "indices beside positions": "i,j,k,x,y,z\n0,0,0,1.5,2.25,-0.125\n0,0,1,3,0.001,2\n",
    "units in names": "z [mm] y [mm] x [mm]\n-0.125 2.25 1.5\n2 0.001 3\n",
    "other names": "Pos_Z/A,Position Y (\u00c5),x_ang\n-0.125,2.25,1.5\n2,0.001,3\n",
    "paraview": '"T","Points:0","Points:1","Points:2"\n9,1.5,2.25,-0.125\n9,3,0.001,2\n',
    "savetxt header": "# z,y,x\n-0.125 2.25 1.5\n2 0.001 3\n",
    "labelled comment": "## Columns: id z y x\n1 -0.125 2.25 1.5\n2 2 0.001 3\n",
    "comments": "# the z and x of 2 ions\n% more\n1.5,2.25,-0.125 # first, of 2\n// next\n3,0.001,2\n",
    "title": "Run 12 of 2024\n\nx,y,z\n1.5,2.25,-0.125\n3,0.001,2\n",
    "title with no header": "Points x y z\n1.5 2.25 -0.125\n3 0.001 2\n",
    "title with numbers": "Grid 16 16 16\n1.5 2.25 -0.125\n3 0.001 2\n",
    "export details": "sep=;\nProbe;;\nOrigin;0;0;0\nx;y;z\nmm;mm;mm\n1,5;2,25;-0,125\n3;0,001;2\n",
    "empty rows": "\nx,y,z,\n1.5,2.25,-0.125,\n,,,\n  \n3,0.001,2,\n,,,\n\n",
    "an omitted note": "x,y,z,note\n1.5,2.25,-0.125\n3,0.001,2,last\n",
    "joined files": "\ufeffx,y,z\n1.5,2.25,-0.125\n\ufeffx,y,z\n3,0.001,2\n",
    "xyz": "2\nwater\nO 1.5 2.25 -0.125\nH 3 0.001 2\n",
    "markdown": "```\n| x | y | z |\n|---|---|---|\n| 1.5 | 2.25 | -0.125 |\n| 3 | 0.001 | 2 |\n```\n",
}

REFUSED = {
    "x,y,z\n1,2,3\n\n1,two,3\n": "line 4: y is",
    "1,two,3\n1,2,3\n": "line 1: y is",
    "one,two,3\n1,2,3\n": "line 1: x is",
    "1 2\n1 2 3\n": "line 1: the row has 2 fields",
    "1,2,3\n1,2\n": "line 2: z is missing",
    "x,y,z\nred,green,blue\n1,2,3\n": "line 2: x is",
    "x,y,z\n#N/A,2,3\n1,2,3\n": "line 2: x is",
    "x\ty\tz\tq\n1\t\t3\t4\n1\t2\t3\t4\n": "line 2: y is missing",
    "x,y,z\n1,5,2,5,3,5\n": "line 2: the row has 6 fields",
    "x;y;z\n1,5;2;3\n1.234;2;3\n": "line 3: the table has both decimal points and decimal commas",
    '"1,234",2,3\n': "decimals or thousands",
    "x,y,height\n1,2,3\n": "has no column z",
    "x,y,z,X\n1,2,3,4\n": "two columns are named x",
    "id,a,b,c\n1,2,3,4\n": "does not say which columns",
    "1,2\n3,4\n": "x, y and z need 3",
    "just words\n": "no row of x, y and z",
    "PK\x03\x04\0\0\n": "neither text nor",
    "": "empty",
}


@pytest.fixture(scope="module")
def volume(tmp_path_factory):
    x, y, z = np.indices((4, 4, 4))
    return grids.write_nrrd(tmp_path_factory.mktemp("tables") / "ramp.nrrd", x + 2 * y + 3 * z)


def npy_bytes(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("form", SAVED_AS)
def test_saved_tables_read_as_the_clean_one(splinecast, volume, tmp_path, form):
    (tmp_path / "points.txt").write_bytes(SAVED_AS[form].encode())
    table = grids.read_table(splinecast("sample", volume, "--points", tmp_path / "points.txt").stdout)
    np.testing.assert_array_equal(table[:, :3], POINTS)


@pytest.mark.parametrize("text", REFUSED)
def test_bad_tables_name_file_line_and_cause(splinecast, volume, tmp_path, text):
    (tmp_path / "points.csv").write_text(text)
    done = splinecast("sample", volume, "--points", tmp_path / "points.csv", status=1)
    assert "points.csv: " in done.stderr and REFUSED[text] in done.stderr and not done.stdout


@pytest.mark.parametrize("array", [POINTS, POINTS.astype(">f8"), POINTS.astype("f4"), np.asfortranarray(POINTS),
                                   POINTS.astype(int), np.hstack([POINTS, POINTS]), POINTS[0], POINTS[None]])
@pytest.mark.parametrize("piped", [False, True])
def test_arrays(splinecast, volume, tmp_path, array, piped):
    (tmp_path / "points.npy").write_bytes(npy_bytes(array))
    command = [splinecast.path, "sample", volume, "--points", "-" if piped else tmp_path / "points.npy"]
    done = subprocess.run(command, input=gzip.compress(npy_bytes(array)), capture_output=True, check=True)
    np.testing.assert_array_equal(grids.read_table(done.stdout.decode())[:, :3], array[..., :3].reshape(-1, 3))


@pytest.mark.parametrize("content, cause", [
    (npy_bytes(np.zeros((3, 50))), "transpose"),
    (npy_bytes(np.zeros((5, 2))), "(5, 2)"),
    (npy_bytes(POINTS)[:-1], "cut short"),
    (npy_bytes(POINTS + 1j), "complex"),
], ids=["lying down", "narrow", "cut", "complex"])
def test_bad_arrays(splinecast, volume, tmp_path, content, cause):
    (tmp_path / "points.npy").write_bytes(content)
    assert cause in splinecast("sample", volume, "--points", tmp_path / "points.npy", status=1).stderr


def test_particle_columns_by_name_and_by_position(splinecast, volume):
    def start(table):
        return splinecast.json("trace", volume, "--particles", "-", "--dt", 1, "--steps", 0, input=table)["rows"]

    expected = [[1, 1, 1, 0, 3, 0, 4 * 9 / 2 - 2 * 6, -2, 4]]
    np.testing.assert_allclose(start("Mass;Q;V_y (m/s);z;y;x\n4;-2;3;1;1;1\n"), expected, atol=1e-5)
    np.testing.assert_allclose(start("1 1 1 0 3 0 -2 4\n"), expected, atol=1e-5)
    np.testing.assert_allclose(start("1 1 1\n"), [[1, 1, 1, 0, 0, 0, 6]], atol=1e-5)


def test_doubtful_particles_are_warned_of(splinecast, volume, tmp_path):
    def warnings(path, **run):
        return splinecast("trace", volume, "--particles", path, "--dt", 1, "--steps", 0, **run).stderr

    np.save(tmp_path / "traced.npy", np.ones((2, 7)))
    assert "seventh column" in warnings(tmp_path / "traced.npy")
    assert "seventh column" in warnings("-", input="1 1 1 0 0 0 5\n")
    assert "seventh column" not in warnings("-", input="x y z vx vy vz energy\n1 1 1 0 0 0 5\n")
    assert 'line 3: "Total,2,2,2" looks like a summary' in warnings("-", input="id,x,y,z\na,2,2,2\nTotal,2,2,2\n")


def test_every_output_holds_the_same_rows_in_order(splinecast, volume, tmp_path):
    points = np.random.default_rng(1).uniform(-0.6, 3.6, (70000, 3))  # more than one batch
    np.save(tmp_path / "points.npy", np.asfortranarray(points))
    arguments = "sample", volume, "--points", tmp_path / "points.npy", "--charge", -2
    report = splinecast.json(*arguments, "-o", tmp_path / "out.NPY")
    table = np.load(tmp_path / "out.NPY")
    inside = (np.abs(points - 1.5) <= 2).all(1)
    assert (report["points"], report["outside"]) == (70000, (~inside).sum()) and "rows" not in report
    np.testing.assert_array_equal(table[:, :3], points)
    np.testing.assert_allclose(table[inside, 3], points[inside] @ [1, 2, 3], atol=1e-5)
    np.testing.assert_array_equal(table[:, 7:], 2 * table[:, 4:7])

    text = splinecast(*arguments).stdout
    assert text.startswith("x,y,z,value,gx,gy,gz,fx,fy,fz\n")
    for rows in grids.read_table(text), np.array(splinecast.json(*arguments)["rows"], float):
        np.testing.assert_array_equal(rows[:, :3], points)
        np.testing.assert_array_equal(rows[:, 3:].astype("f4"), table[:, 3:])


def test_long_output_is_whole_or_absent(splinecast, volume, tmp_path):
    rows = "1.1234567890123,2.1234567890123,0.1234567890123\n" * 250000  # more output than is held in memory
    lines = splinecast("sample", volume, "--points", "-", input=rows).stdout.splitlines()
    assert len(lines) == 250001 and len(set(lines)) == 2
    done = splinecast("sample", volume, "--points", "-", input=rows + "1,2,oops\n", status=1)
    assert "line 250001" in done.stderr and not done.stdout
    (tmp_path / "out.csv").write_text("old")
    splinecast("sample", volume, "--points", "-", "-o", tmp_path / "out.csv", input=rows + "1,2,oops\n", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
