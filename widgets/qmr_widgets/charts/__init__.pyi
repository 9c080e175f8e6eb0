from .convergence import convergence_chart as convergence_chart
from .lessons import cancellation_chart as cancellation_chart
from .lessons import icon_array as icon_array
from .mappings import frequency_chart as frequency_chart
from .mappings import import_chart as import_chart
from .priors import prior_chart as prior_chart
from .side_by_side import side_by_side_chart as side_by_side_chart
