let signs =
  List.combine
    [ 1000; 900; 500; 400; 100; 90; 50; 40; 10; 9; 5; 4; 1 ]
    (String.split_on_char ' ' "M CM D CD C XC L XL X IX V IV I")

let rec written signs value numeral =
  match signs with
  | [] -> numeral
  | (worth, _) :: rest when value < worth -> written rest value numeral
  | (worth, letters) :: _ -> written signs (value - worth) (numeral ^ letters)

let rec read signs numeral value =
  match signs with
  | [] -> value
  | (worth, prefix) :: _ when String.starts_with ~prefix numeral ->
      let size = String.length prefix in
      read signs (String.sub numeral size (String.length numeral - size)) (value + worth)
  | _ :: rest -> read rest numeral value

let () =
  let sum = ref 0 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let numeral = written signs (each mod 4000) "" in
    sum := !sum + String.length numeral + read signs numeral 0
  done;
  Printf.printf "%d\n" !sum
