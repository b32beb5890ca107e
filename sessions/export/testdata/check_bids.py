"""Checks a dataset's file names, and its gaze, motion and events, against the schema of the BIDS specification."""
import gzip, json, pathlib, sys

import jsonschema
from bidsschematools.schema import load_schema
from bidsschematools.validator import validate_bids

root, schema = pathlib.Path(sys.argv[1]), load_schema().to_dict()
assert schema["bids_version"].split(".")[:2] == sys.argv[2].split(".")[:2], schema["bids_version"]
objects, rules = schema["objects"], schema["rules"]

unknown = validate_bids([str(root)], exclude_files=["derivatives"])["path_tracking"]
assert not unknown, unknown


def sidecars(suffix, *groups):
    paths = sorted(root.glob(f"sub-*/**/*_{suffix}.json"))
    assert paths, suffix
    for path in paths:
        sidecar = json.loads(path.read_text())
        for group in groups:
            for key, rule in group["fields"].items():
                field = objects["metadata"][key]
                if field["name"] in sidecar:
                    jsonschema.validate(sidecar[field["name"]], field)
                else:
                    assert (rule if isinstance(rule, str) else rule["level"]) != "required", (path, key)
        yield path, sidecar


list(sidecars("motion", *rules["sidecars"]["motion"].values()))
events = dict(sidecars("events", rules["sidecars"]["events"]["StimulusPresentation"]))
continuous, systems = rules["sidecars"]["continuous"], set()
first = [objects["columns"][key]["name"] for key in rules["tabular_data"]["physio"]["PhysioEyeTracking"]["initial_columns"]]
for path, sidecar in sidecars("physio", *(continuous[name] for name in ["Continuous", "PhysioHardware", "PhysioTypeRecommended", "EyeTrack"])):
    assert sidecar["Columns"][: len(first)] == first and all("Units" in sidecar[name] for name in first), path
    for line in gzip.open(path.with_suffix(".tsv.gz"), "rt"):
        assert len([cell == "n/a" or float(cell) for cell in line.rstrip("\n").split("\t")]) == len(sidecar["Columns"]), path
    systems.add(sidecar["SampleCoordinateSystem"])
    if sidecar["SampleCoordinateSystem"] == "gaze-on-screen":  # the check EyetrackingStimulusPresentation
        screen = events[path.with_name(path.name.split("_recording-")[0] + "_events.json")]["StimulusPresentation"]
        assert all(screen[key] != "n/a" for key in ["ScreenDistance", "ScreenOrigin", "ScreenResolution", "ScreenSize"]), screen
assert systems == {"gaze-on-screen", "eye-in-head"}, systems
