title: "A. Third"
url: "https://example.com/a"
limits: {time: 3s}
checker: {tolerance: 1e-3}
