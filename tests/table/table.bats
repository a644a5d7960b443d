#!/usr/bin/env bats
# The table rules, seen through a tool that repeats its input: a flat forecast from every row.

load ../helpers

echo_table() {
    trend-predict --method flat --horizon 1 --origins all --allow-negative "$@"
}

# reads TEXT [OPTION...]: the text, with printf's escapes, gives what the clean table gives.
reads() {
    printf '%b' "$1" >input
    echo_table "${@:2}" input >result
    diff result <(printf 'region\torigin\thorizon\tdate\tdays\tcases\n%s\n%s\n' \
        $'New York\t2020-03-12\t1\t2020-03-13\t1\t12' $'New York\t2020-03-13\t1\t2020-03-14\t1\t1.5')
}

rejects() {
    printf '%b' "$1" >input
    refuses 1 "$2" echo_table input
}

dated() {
    reads "region\tdate\tcases\nNew York\t$1\t12\nNew York\t$2\t1.5\n" "${@:3}"
}

ROWS='New York,2020-03-12,12\nNew York,2020-03-13,1.5\n'

@test "separators, quotes, line ends and marks make no difference" {
    reads "region,date,cases\n$ROWS"
    reads "\xef\xbb\xbfregion,date,cases\r\n${ROWS//\\n/\\r\\n}"
    reads "region,date,cases\r${ROWS//\\n/\\r}"
    reads "region,date,cases\r$ROWS"
    reads 'region;date;cases\nNew York;2020-03-12;12\nNew York;2020-03-13;1,5'
    reads '  region   date cases\n"New York"  2020-03-12 12 \n"New York" 2020-03-13    1.5\n'
    reads 'region,date,cases\nNew York\xc2\xa0,2020-03-12,\xc2\xa012\nNew York,2020-03-13,1.5\n'
    reads '"region", "date" ,cases \n" New York", 2020-03-12 ,"12"\nNew York ,2020-03-13, 1.5\n'
}

@test "blank rows, titles, comments and trailing separators make no difference" {
    reads "\nregion,date,cases,\n,,\n${ROWS//\\n/,\\n \\n},,,\n"
    reads "# made, by, hand\n% more\nCases by state\n\nregion,date,cases\n$ROWS"
    reads "Cases,,\nExported,2020-04-01,\nRows,2,\n,,\nregion,date,cases\n$ROWS"
    reads "Cases\n# a, b, c\nregion,date,cases\n$ROWS"
    reads "sep=|\nregion|date|cases\n${ROWS//,/|}"
    reads "region,date,cases\n${ROWS/\\n/\\nregion,date,cases\\n}"
}

@test "a comment that names the columns is the header of a table that has no other" {
    reads "# made by hand\n# region, date, cases\n$ROWS"
    reads '#region date cases\n#name day count\n"New York" 2020-03-12 12\n"New York" 2020-03-13 1.5\n'
    rejects '# time, cases\n# made by hand\n1,2\n2,3\n' "the first row looks like data"
    rejects '# seed 7\n1 2\n2 3\n' "the first row looks like data"
}

@test "case and order of names, extra columns, row order and number spelling make no difference" {
    reads 'CASES,note,Date,Region\n15e-1,,2020-03-13,New York\n12.0,"5"" d",2020-03-12,New York\n'
    reads "Region,DATE,c_a ses\n$ROWS"
    reads ',region,date,cases\n0,New York,2020-03-12,1.2e1\n1,New York,2020-03-13,+1.50\n'
    reads '#,region,date,cases,x\n0,New York,2020-03-12,12,5" d\n1,New York,2020-03-13,1.5,\n'
}

@test "dates are read in every usual spelling" {
    dated '2020-03-12 10:30:00' 2020-03-13T00:00:00Z
    dated 2020/03/12 2020/3/13
    dated 12.03.2020 13.03.2020
    dated '12 Mar 2020' 13-MAR-20
    dated 'March 12, 2020' 'Friday, March 13th, 2020'
    dated 3/12/20 '3/13/20 12:00 AM'
    dated 12/03/2020 13/03/2020
    dated 20200312 20200313
    dated 20/03/12 20/03/13 --date-format ymd
}

@test "dates that could be read two ways are refused until --date-format settles them" {
    rejects 'date,cases\n01/03/2020,1\n02/03/2020,2\n' \
        "input:2: column 'date': '01/03/2020' could be day or month first"
    equal "$(echo_table --date-format dmy input | cells origin)" "2020-03-01 2020-03-02"
    rejects 'date,cases\n13/03/2020,1\n03/14/2020,2\n' \
        "input:3: column 'date': '03/14/2020' has day, month and year in another order"
    rejects 'date,cases\n2020-02-28,1\n2020-02-30,2\n' "input:3: column 'date': '2020-02-30' is not a date"
}

@test "NA is missing in numbers and a name in labels, and labels come out as they went in" {
    printf 'region,time,x\nNA,1,1\nNA,2,\nNA,3,NaN\nNA,4,n/a\nNA,5,NA\nNA,6,6\n' >input
    printf '01001,1,2\n"a\tb",1,3\n"""q",1,4\n"c\nd",1,5\n' >>input
    echo_table input >result
    printf %b 'region\torigin\thorizon\ttime\tdays\tx\nNA\t1\t1\t2\t1\t1\nNA\t6\t1\t7\t1\t6\n' \
        '01001\t1\t1\t2\t1\t2\n"a\tb"\t1\t1\t2\t1\t3\n' \
        '"""q"\t1\t1\t2\t1\t4\n"c\nd"\t1\t1\t2\t1\t5\n' | diff - result
}

@test "bad cells and rows are named by file, line, column and value" {
    rejects 'time\tcases\n\n1\t2\n2\t1,234\n' "input:4: column 'cases': this could be 1.234 or 1234"
    rejects 'time,cases\r\n1,2\r\n2,1o\r\n' "input:3: column 'cases': '1o' is not a number"
    rejects 'time,cases\n1,2\n2,1,234\n3,4\n' "input:3: 3 fields where the header has 2"
    rejects 'time,x,cases\n1,1,2\n2,1\n3,1,4\n' "input:3: column 'cases' is missing"
    rejects 'id,cases\n1,2\n2,3\nTotal,5\n' "input:4: column 'id': 'Total,5' is a row of totals"
    rejects 'time,cases\n1,2\n,3\n' "input:3: column 'time': the time is missing"
    rejects 'time;cases\n1;999\n2;1.234\n' "input:3: column 'cases': this could be 1.234 or 1234"
    rejects 'time,cases,Cases,cases\n1,2,3,4\n' "two columns are called 'cases'"
    rejects 'time,cases\n1,2\n1,3\n' \
        "input:3: column 'time': 1 is also on line 2; name the columns that tell such rows apart with --by"
    rejects 'time,cases\n1,2\n2,3\n3.5,4\n' "evenly spaced"
}

@test "times that only look evenly spaced are refused, and censored numbers are no labels" {
    rejects 'time,cases\n202052,1\n202053,2\n202101,3\n' \
        "input:4: column 'time': 202101 after 202053 looks like a year and a week"
    equal "$(echo_table --time none input | cells origin)" "1 2 3"
    rejects "time,cases\n$(seq -f '%g,1' 7 7 140)\n141,1\n" "most times are further apart than the closest two"
    rejects 'time,a,b\n1,1,<5\n2,1,<5\n3,1,7\n' "column 'b': '<5' is not a number"
    equal "$(tsv 'day x' '20200331 1' '20200401 2' | echo_table | cells origin)" "2020-03-31 2020-04-01"
    reads '"region" "date" "cases"\n"1" "New York" 2020-03-12 12\n"2" "New York" 2020-03-13 1.5\n'
}

@test "an unclosed quote is found, even if a later one closes it" {
    rejects 'region,time,x\na,1,2\n"a,2,3\na,3,4\n' "input:3: a quote is never closed"
    rejects 'region,time,x\na,1,2\n"a,2,3\na,3,4\n"b",1,1\n' "input:3: a quote is never closed"
}

@test "what is no table is refused" {
    rejects '1,2\n3,4\n' "input:1: the first row looks like data"
    rejects '' "the input is empty"
    echo 'time,cases' | gzip >packed
    refuses 1 "not UTF-8 text" echo_table packed
    echo 'time,cases' | iconv -t UTF-16 >wide
    refuses 1 "iconv" echo_table wide
    refuses 1 "absent.tsv: No such file" echo_table absent.tsv
    equal "$(tsv 'time x' | echo_table)" "$(tsv 'origin horizon time days x')"
}

@test "quoted line ends and line numbers survive the borders of blocks" {
    awk 'BEGIN { print "region,time,x"
        for (i = 1; i <= 40000; i++) printf "\"a\r\n\r\nb%d\",%d,%d\r\n", i % 3, i, i }' >input
    same_on_threads echo_table input
    equal "$(grep -c $'^b[012]"\t' one-thread)" 40000
    echo 'c,1,oops' >>input
    refuses 1 "input:120002: column 'x': 'oops'" echo_table input
}

@test "groups come from the usual keys or from --by, in any row order" {
    tsv 'run site time x' '1 b 2 4' '2 a 1 5' '1 b 1 3' >input
    equal "$(echo_table input | cells run)" "1 1 2"
    equal "$(echo_table --by site,run input | cut -f 1,2,7 | xargs)" "site run x b 1 3 b 1 4 a 2 5"
    refuses 1 "is also on line" echo_table --by none input
}
