# Quantiles as rows of the teams' table, under the model $NAME.
BEGIN { FS = OFS = "\t" }
NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i }
{ print (NR == 1 ? "model" : ENVIRON["NAME"]), $at["region"], $at["origin"], $at["horizon"], $at["date"],
      $at["days"], $at["quantile"], $at["cases"] }
