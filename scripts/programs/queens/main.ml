let size = int_of_string Sys.argv.(1)

let rec is_safe column rows = function
  | [] -> true
  | other :: rest ->
      other <> column && other <> column + rows && other <> column - rows
      && is_safe column (rows + 1) rest

let rec placings placed count =
  if count = size then 1
  else begin
    let sum = ref 0 in
    for column = 1 to size do
      if is_safe column 1 placed then sum := !sum + placings (column :: placed) (count + 1)
    done;
    !sum
  end

let () = Printf.printf "%d\n" (placings [] 0)
