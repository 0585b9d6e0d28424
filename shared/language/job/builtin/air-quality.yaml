description: The official daily AQI from hourly concentrations, days per grade, and each year's figures
params:
  # auto is the one in force on each day. The EPA's take other units and averaging times than this job has.
  standard: {default: auto, choices: [auto, hj633-2012, hj633-2026]}
  # Whether a stamp is the start of its hour or the end.
  stamps: {default: auto, choices: [auto, start, end]}
  # The time zone whose days are wanted, if the stamps are in UTC.
  zone: as-written
  # ug and mg are per cubic metre. auto is ug, unless the readings look too low for that.
  so2-unit: {default: auto, choices: [auto, ug, mg, ppb, ppm]}
  no2-unit: {default: auto, choices: [auto, ug, mg, ppb, ppm]}
  o3-unit: {default: auto, choices: [auto, ug, mg, ppb, ppm]}
  co-unit: {default: mg, choices: [mg, ug, ppb, ppm]}
  # The gases that a site need not monitor under HJ 633-2026, section 5.3.2.
  may-lack: {default: "so2,co", choices: [none, so2, co, no2, "so2,co", "so2,no2", "no2,co", "so2,no2,co"]}
input:
  columns:
    station: {type: text, header: [station, station_id, site, site_id, 站点, 监测点, location, location_name, city, 城市, location_id], optional: true}
    city: {type: text, header: [city, 城市, location_id], optional: true}
    time: {type: time, header: [datetime, date_time, timestamp, time, 时间, date, 日期, datetimeLocal, local, date.local, datetimeUtc, utc, date.utc], optional: true}
    year: {type: number, header: [year, 年], optional: true}
    month: {type: number, header: [month, 月], optional: true}
    day: {type: number, header: [day, 日], optional: true}
    hour: {type: number, header: [hour, 小时, 时], optional: true, range: [0, 24]}
    # An analyser's noise takes clean air a little below zero.
    pm25: {type: number, header: [PM2.5, PM25, PM2_5], optional: true, range: [-15, 1000000]}
    pm10: {type: number, header: PM10, optional: true, range: [-15, 1000000]}
    so2: {type: number, header: SO2, optional: true, range: [-15, 1000000]}
    no2: {type: number, header: NO2, optional: true, range: [-15, 1000000]}
    co: {type: number, header: CO, optional: true, range: [-150, 1000000]}
    o3: {type: number, header: O3, optional: true, range: [-15, 1000000]}
    # The long layout has these in place of a column for each pollutant.
    parameter: {type: text, optional: true}
    value: {type: number, optional: true}
    unit: {type: text, header: [unit, units], optional: true}
  unpivot: {names: station, values: [pm25, pm10, so2, no2, co, o3], by: type}
stages:
  - name: input-check
    publish: false
    sql: |
      select path() as file, station,
        -- Outdoor air has CO of about 0.05 to 10 mg/m³, so the units lie far apart. Zeros say nothing.
        count_if(if($co_unit in ('mg', 'ppm'), co >= 100, co > 0 and co < 20)) as co_odd,
        case
          when co_odd > greatest(count_if(co > 0) / 2, 1) and (co_odd >= 12 or 2 * co_odd > count(co)) then if($co_unit in ('mg', 'ppm'),
            error('most CO readings are 100 or more, too high for mg/m³ or ppm; set the param co-unit to ug or ppb (--set co-unit=ug)'),
            error('most CO readings are under 20, too low for µg/m³ or ppb; set the param co-unit to mg or ppm (--set co-unit=mg)'))
          when $o3_unit = 'auto' and count_if(o3 > 0 and o3 < 0.5) > greatest(count_if(o3 >= 0.5), 5) then
            error('most ozone readings are under 0.5, too low for µg/m³; set the param o3-unit (--set o3-unit=ppm)')
          when $no2_unit = 'auto' and count_if(no2 > 0 and no2 < 0.3) > greatest(count_if(no2 >= 0.3), 5) then
            error('most NO2 readings are under 0.3, too low for µg/m³; set the param no2-unit (--set no2-unit=ppm)')
          when $so2_unit = 'auto' and count_if(so2 > 0 and so2 < 0.2) > greatest(count_if(so2 >= 0.2), 5) then
            error('most SO2 readings are under 0.2, too low for µg/m³; set the param so2-unit (--set so2-unit=ppm)')
          when $o3_unit in ('mg', 'ppm') and count_if(o3 >= 2) > count(o3) / 2
            or $no2_unit in ('mg', 'ppm') and count_if(no2 >= 2) > count(no2) / 2
            or $so2_unit in ('mg', 'ppm') and count_if(so2 >= 2) > count(so2) / 2 then
            error('most readings of a gas are 2 or more, too high for mg/m³ or ppm; check the params o3-unit, no2-unit and so2-unit')
          when count(hour) = 0 and (count(time) = 0 or min(time) < max(time) and max(hour(time)) = 0) then
            error('the rows have no hours, and this job needs hourly readings; name their column with --column hour=HEADER')
          when count(hour) between 1 and count(*) - 1 then error('some rows have no hour')
          when $zone = 'as-written' and utc_offset(min(time)) = 0 and utc_offset(max(time)) = 0 then
            error('the times are in UTC, and days are local; name their time zone with the param zone (--set zone=Asia/Shanghai)')
          when max(coalesce(hour, hour(time))) = 24 and $stamps <> 'end' and coalesce(max(layout()), '') not in ('china-network', 'openaq')
            and ($stamps = 'start' or $zone <> 'as-written' or min(coalesce(hour, hour(time))) = 0) then
            error('there is an hour 24; if hours are stamped at their end, say so with the param stamps (--set stamps=end)')
          when min(city) <> max(city) then
            error('several cities or locations have a station of this name; name a column that tells them apart with --column station=HEADER')
          else true end as passed
      from input
      group by file, station

  - name: daily
    title: AQI by day
    sql: |
      with stamped as (
        select *,
          coalesce(date(time), make_date(year, month, day),
            error('the row has no date; this job reads a date or time column, or year, month and day (--column time=HEADER)')) as written_day,
          coalesce(hour, hour(time)) as written_hour,
          $stamps = 'end' or $stamps = 'auto' and coalesce(layout(), '') in ('china-network', 'openaq') as ending,
          case when $zone <> 'as-written' or ending then if(hour is null, time, written_day + hour * interval 1 hour) end as stamp,
          -- A moment within the reading's local hour, where that may not be the one written.
          case when $zone <> 'as-written' then (stamp::timestamptz at time zone nullif($zone, 'as-written')) - to_seconds(if(ending, 1, 0))
               when ending then stamp - interval 1 second end as moved,
          translate(lower(parameter), '._', '') as measured,
          regexp_replace(translate(lower(unit), 'µμ³', 'uu3'), '/m\^?3$', '') as unit_name,
          case when measured in ('pm25', 'pm10') then if(unit_name = 'ug', unit_name, error('the unit of particles must be µg/m³'))
               when measured in ('so2', 'no2', 'co', 'o3') then
                 if(unit_name in ('ug', 'mg', 'ppb', 'ppm'), unit_name, error('the unit of a gas must be µg/m³, mg/m³, ppb or ppm')) end as own_unit
        from input
      ), readings as (
        -- In µg/m³, and CO in mg/m³. Gases are converted at 25 °C.
        select station, coalesce(date(moved), written_day) as day, coalesce(hour(moved), written_hour) as hour, ending,
          if(measured = 'pm25', value, pm25) as pm25,
          if(measured = 'pm10', value, pm10) as pm10,
          if(measured = 'so2', value, so2)
            * case coalesce(own_unit, $so2_unit) when 'mg' then 1000 when 'ppb' then 2.62 when 'ppm' then 2620 else 1 end as so2,
          if(measured = 'no2', value, no2)
            * case coalesce(own_unit, $no2_unit) when 'mg' then 1000 when 'ppb' then 1.88 when 'ppm' then 1880 else 1 end as no2,
          if(measured = 'o3', value, o3)
            * case coalesce(own_unit, $o3_unit) when 'mg' then 1000 when 'ppb' then 1.96 when 'ppm' then 1960 else 1 end as o3,
          if(measured = 'co', value, co)
            * case coalesce(own_unit, $co_unit) when 'ug' then 0.001 when 'ppb' then 0.001145 when 'ppm' then 1.145 else 1 end as co
        from stamped
      ), means as (
        select station, day,
          count_windows(coalesce(pm25, pm10, so2, no2, co, o3), hour, 1, 1) as hours,
          -- A window of 24 hours is the whole day, which needs 20 of them. Concentrations are rounded first.
          round_even(max_rolling_mean(pm25, hour, 24, 20), 0) as pm25,
          round_even(max_rolling_mean(pm10, hour, 24, 20), 0) as pm10,
          round_even(max_rolling_mean(so2, hour, 24, 20), 0) as so2,
          round_even(max_rolling_mean(no2, hour, 24, 20), 0) as no2,
          round_even(max_rolling_mean(co, hour, 24, 20), 1) as co,
          round_even(max_rolling_mean(o3, hour, 1, 1), 0) as o3,
          -- Hours that run from 1 to 24 end at their stamps, so ozone's windows start at 1.
          min(hour) > 0 and max(max(hour)) over all_days = 24 as from_1,
          round_even(if(from_1, max_rolling_mean(o3, hour - 1, 8, 6), max_rolling_mean(o3, hour, 8, 6)), 0) as o3_8h,
          if(from_1, count_windows(o3, hour - 1, 8, 6), count_windows(o3, hour, 8, 6)) >= 14 or o3_8h > 160 as o3_8h_valid,
          count_windows(o3, hour, 1, 1) >= 20 or o3_8h_valid as o3_valid,
          case when bool_or(ending) or from_1 then 'end' else 'start' end as stamps,
          count(so2) as so2_readings, count(no2) as no2_readings, count(co) as co_readings
        from readings
        group by station, day
        having least(min(pm25), min(pm10), min(so2), min(no2), min(o3), 0) >= -15 and least(min(co), 0) >= -0.5
          or error('a reading is too far below zero; if it stands for no data, declare it with --missing')
        -- In the order of the next window, so that one sort serves both.
        window all_days as (partition by station order by day range between unbounded preceding and unbounded following)
      ), days as (
        select station, day, stamps, hours,
          if(pm25 >= 0, pm25, null) as pm25, if(pm10 >= 0, pm10, null) as pm10, if(so2 >= 0, so2, null) as so2,
          if(no2 >= 0, no2, null) as no2, if(co >= 0, co, null) as co,
          if(o3_8h_valid and o3_8h >= 0, o3_8h, null) as o3_8h, if(o3_valid and o3 >= 0, o3, null) as o3,
          case when $standard <> 'auto' then $standard when day >= '2026-03-01' then 'hj633-2026' else 'hj633-2012' end as judged_by,
          -- A gas that the site need not monitor, and has not for three years, counts as 0 in the index.
          if(judged_by = 'hj633-2026', $may_lack, '') as may_lack,
          if(contains(may_lack, 'so2') and sum(so2_readings) over site = 0, 0, null) as no_so2,
          if(contains(may_lack, 'no2') and sum(no2_readings) over site = 0, 0, null) as no_no2,
          if(contains(may_lack, 'co') and sum(co_readings) over site = 0, 0, null) as no_co
        from means
        window site as (partition by station order by day range between interval 3 year preceding and unbounded following)
      )
      select station, day, hours, pm25, pm10, so2, no2, co, o3_8h, o3, judged_by,
        -- Ozone can be valid on 19 hours, but clean ozone alone must not pass for a clean day.
        case when hours >= 20 or o3_8h > 160 then
          aqi(pm25, pm10, coalesce(so2, no_so2), coalesce(no2, no_no2), coalesce(co, no_co), o3, o3_8h, judged_by) end as aqi,
        grade(aqi) as grade,
        case when aqi is not null then
          primary_pollutant(pm25, pm10, coalesce(so2, no_so2), coalesce(no2, no_no2), coalesce(co, no_co), o3, o3_8h, judged_by) end as "primary",
        aqi is not null as valid,
        pm25 + pm10 + so2 + no2 + co + o3_8h is not null as complete,
        stamps
      from days
      order by station, day

  - name: readings-check
    publish: false
    sql: |
      select max(hours) > 0 or error('the input has no readings of PM2.5, PM10, SO2, NO2, CO or O3; place them with --column pm25=HEADER and the like') as found
      from daily

  - name: grades
    title: Days at each grade
    sql: select station, grade, count(*) as days from daily where valid group by station, grade

  - name: annual
    title: Figures by year
    chart: {type: bars, y: [good_days, pm25_mean, pm10_mean, no2_mean, so2_mean, o3_8h_p90]}
    sql: |
      select station, year(day) as year,
        count(aqi) as valid_days, count_if(aqi <= 100) as good_days, good_days / valid_days as good_share,
        valid_days >= 324 and count_months(day, 27, 25) filter (where aqi is not null) = 12 as valid,
        avg(pm25) as pm25_mean, percentile(pm25, 95) as pm25_p95,
        count(pm25) >= 324 and count_months(day, 27, 25) filter (where pm25 is not null) = 12 as pm25_valid,
        avg(pm10) as pm10_mean, percentile(pm10, 95) as pm10_p95,
        count(pm10) >= 324 and count_months(day, 27, 25) filter (where pm10 is not null) = 12 as pm10_valid,
        avg(so2) as so2_mean, percentile(so2, 98) as so2_p98,
        count(so2) >= 324 and count_months(day, 27, 25) filter (where so2 is not null) = 12 as so2_valid,
        avg(no2) as no2_mean, percentile(no2, 98) as no2_p98,
        count(no2) >= 324 and count_months(day, 27, 25) filter (where no2 is not null) = 12 as no2_valid,
        avg(co) as co_mean, percentile(co, 95) as co_p95,
        count(co) >= 324 and count_months(day, 27, 25) filter (where co is not null) = 12 as co_valid,
        avg(o3_8h) as o3_8h_mean, percentile(o3_8h, 90) as o3_8h_p90,
        count(o3_8h) >= 324 and count_months(day, 27, 25) filter (where o3_8h is not null) = 12 as o3_8h_valid
      from daily
      group by station, year
labels:
  good_days: Good or excellent days
  pm10_mean: {title: Mean PM10, unit: µg/m³}
  no2_mean: {title: Mean NO2, unit: µg/m³}
  so2_mean: {title: Mean SO2, unit: µg/m³}
  o3_8h_p90: {title: 90th percentile of 8-hour ozone, unit: µg/m³}
  aqi: Daily AQI
  pm25: {title: PM2.5, unit: µg/m³}
  pm10: {title: PM10, unit: µg/m³}
  so2: {title: SO2, unit: µg/m³}
  no2: {title: NO2, unit: µg/m³}
  co: {title: CO, unit: mg/m³}
  o3: {title: "Ozone, highest hour", unit: µg/m³}
  o3_8h: {title: "Ozone, highest 8-hour mean", unit: µg/m³}
  pm25_mean: {title: Mean PM2.5, unit: µg/m³, valid: pm25_valid}
findings:
  - say: "{good} of {days} days with an AQI were good or excellent[ at {station}]."
    sql: select station, count_if(aqi <= 100) as good, count(*) as days from daily where valid group by station order by good / days, station
  - say: "The worst day was {day}[ at {station}], with an AQI of {aqi}."
    sql: select station, day, aqi from daily where valid order by aqi desc limit 1
  - say: "Hours were taken as stamped at their {stamps}."
    sql: select distinct stamps from daily
