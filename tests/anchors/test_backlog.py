from moorline.anchors.parse.backlog import Backlog


def drained(backlog, lane):
    return list(iter(lambda: backlog.next_for(lane), None))


def test_a_lane_takes_its_own_files_then_new_ones_then_all_but_one_of_another_lanes():
    tasks = [("ours", 1), ("new", 2), ("big new", 9), ("their latest", 5), ("their oldest", 3)]
    backlog = Backlog(tasks, [{"ours": 1}, {"their oldest": 2, "their latest": 3}])
    assert (drained(backlog, 0), drained(backlog, 1)) == ([0, 2, 1, 4], [3])


def test_a_lone_task_wakes_only_the_lane_that_last_had_its_tree():
    assert Backlog([("a", 1)], [{"a": 1}, {"a": 2}]).lanes_with_work() == [1]
    assert Backlog([("a", 1), ("b", 1)], [{}, {"a": 1}, {}]).lanes_with_work() == [1, 0]
