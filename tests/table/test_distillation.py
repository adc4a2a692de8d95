from vsgcore import BayesianEnsembleRegressor, datasets
from vsgcore.table.distillation import student_network


def test_the_student_network_nears_its_teacher():
    table = datasets.concrete()
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    X = X.to_numpy(float)
    teacher, between = BayesianEnsembleRegressor(random_state=0).fit(X, y), (X + X[::-1]) / 2
    student = student_network(teacher, X, 0)
    assert student.model.weights_.shape == (1, 81)
    assert teacher.score(between, student.predict(between)) > 0.95
