type day = { year : int; month : int; day : int }

let lengths = [| 31; 28; 31; 30; 31; 30; 31; 31; 30; 31; 30; 31 |]

let days_in year month =
  let is_leap = year mod 4 = 0 && (year mod 100 <> 0 || year mod 400 = 0) in
  if month = 2 && is_leap then 29 else lengths.(month - 1)

let next { year; month; day } =
  if day < days_in year month then { year; month; day = day + 1 }
  else if month < 12 then { year; month = month + 1; day = 1 }
  else { year = year + 1; month = 1; day = 1 }

let written { year; month; day } = Printf.sprintf "%d-%02d-%02d" year month day

let read text =
  match List.map int_of_string (String.split_on_char '-' text) with
  | [ year; month; day ] -> { year; month; day }
  | _ -> failwith text

let () =
  let today = ref { year = 1601; month = 1; day = 1 } and sum = ref 0 in
  for each = 1 to int_of_string Sys.argv.(1) do
    let found = read (written !today) in
    if each mod 7 = 5 then sum := !sum + found.day;
    today := next found
  done;
  Printf.printf "%d\n" !sum
