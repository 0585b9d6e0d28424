description: Every kind of saved state, on made-up readings
formats: [text, csv]
input:
  max-bad-rows: 1
  columns:
    station: {type: text}
    time: {type: time}
    temp: {type: number}
stages:
  - name: daily
    by:
      station: station
      day: date(time)
    compute:
      readings: count()
      frosts: count_if(temp < 0)
      total: sum(temp)
      mean: mean(temp)
      low: min(temp)
      last: max(time)
      spread: stddev(temp)
      middle: median(temp)
      values: count_distinct(temp)
      warmest: arg_max(hour(time), temp)
      part: share(count())
    reducers: 2
  - name: stations
    from: daily
    by:
      station: station
    compute:
      days: count()
