let rec gcd left right = if right = 0 then left else gcd right (left mod right)

let () =
  let size = int_of_string Sys.argv.(1) and sum = ref 0 in
  for left = 1 to size do
    for right = 1 to size do
      sum := !sum + gcd left right
    done
  done;
  Printf.printf "%d\n" !sum
